"""Facts are found where real documents keep them, whole and with their polarity."""

ADR = "docs/adr/0001-x.md"


def test_a_lead_in_keeps_its_list(project):
    project.write(ADR, "## Decision\n\nDefer streaming until:\n\n1. Batch is stable\n2. Two users ask\n")
    assert project.said("decision") == ["Defer streaming until: Batch is stable; Two users ask"]


def test_a_lead_in_to_code_is_no_statement(project):
    project.write(
        ADR, "## Decision\n\nUse one pool per process. Configure it like this:\n\n```\npool=1\n```\n"
    )
    assert project.said("decision") == ["Use one pool per process."]


def test_a_long_statement_is_cut_between_sentences(project):
    sentence = "Every worker drains its own queue, e.g. the mail queue, before it stops."
    project.write(ADR, "## Decision\n\n" + " ".join([sentence] * 12))
    [decision] = project.said("decision")
    assert decision == " ".join([sentence] * 4)


def test_decisions_and_risks_under_other_names(project):
    project.write(
        "specs/001-x/spec.md",
        """
        # Feature Specification: X
        ## Clarifications
        ### Session 2025-01-02
        - Q: Who may cancel? → A: Only the owner.
        ## Assumptions
        - Orders arrive in sequence.
        """,
    )
    project.write(
        "specs/001-x/research.md",
        """
        ## 1. Locking
        **Decision**: Use row locks.
        **Rationale**: They are simple.
        **Alternatives considered**: A table lock, which blocks readers.
        ## Common Pitfalls
        ### Pitfall 1: Lost updates
        **What goes wrong:** Two writers read the same version.
        **How to avoid:** Compare versions on write.
        ## Threat Register
        | ID | Threat | Mitigation |
        |---|---|---|
        | T-1 | Forged callbacks | Check the signature |
        """,
    )
    assert project.said("decision") == [
        "Locking: Use row locks.",
        "Session 2025-01-02: Q: Who may cancel? → A: Only the owner.",
    ]
    assert project.said("constraint") == ["Orders arrive in sequence."]
    assert project.said("option") == ["A table lock, which blocks readers."]
    assert project.said("risk") == [
        "Lost updates: Two writers read the same version.",
        "T-1: Forged callbacks",
    ]
    assert "Compare versions on write." in project.pack("001", "tasks")[0]


def test_copies_boilerplate_and_empty_sections_are_not_learned(project):
    project.write(
        "specs/001-x/plan.md",
        "## Constitution Check\n### Decisions\n- Tests must come first.\n## Risks\nNone.\n",
    )
    project.write(
        ".planning/phases/01-a/01-RESEARCH.md",
        "<user_constraints>\n## Locked Decisions\n- D-01: Use cards everywhere.\n</user_constraints>\n"
        "## Risks\n- Cards may overflow.\n",
    )
    learned = [record["summary"] for record in project.learned() if record["type"] != "task"]
    assert learned == ["Cards may overflow."]


def test_portuguese_artifacts(project):
    project.write(
        "docs/boletos/02-prd.md",
        """
        # PRD: Boletos
        ## Objetivo
        Emitir boletos sem planilha.
        ## Usuários
        - Analista do financeiro
        ## Métricas
        - Tempo de emissão abaixo de um minuto
        ## Requisitos funcionais
        - RF-01: Gerar a linha digitável.
        ## Critérios de aceite
        - O banco aceita a remessa.
        ## Fora de escopo
        - Cobrança por Pix
        ## Riscos
        - O banco muda o leiaute. Mitigação: testar a remessa.
        ## Pendências
        - Confirmar a tarifa do banco.
        """,
    )
    types = [record["type"] for record in project.learned()]
    assert types == [
        "goal",
        "user",
        "metric",
        "requirement",
        "criterion",
        "rejected_option",
        "risk",
        "pending",
    ]


def test_an_id_survives_a_move_within_the_file(project):
    project.write(ADR, "## Decision\nUse one queue.\n")
    [before] = project.learned()
    project.write(ADR, "# Title\n\n## Decision\nUse one queue.\n")
    [after] = project.learned()
    assert (after["id"], after["source_line"]) == (before["id"], 4)


def test_commands_come_from_manifests_and_are_never_run(project):
    project.write("Makefile", "test: deps\n\ttouch ran\nclean:\n\trm x\n")
    project.write(
        "web/package.json", '{"packageManager": "pnpm@9", "scripts": {"lint": "touch ran", "dev": "x"}}'
    )
    project.write("pyproject.toml", "[tool.ruff]\n")
    project.write("justfile", "check arg:\n  x\n")
    project.write("a/Cargo.toml", "[package]\n")
    project.write("b/go.mod", "module b\n")
    assert set(project.said("command")) == {
        "make test",
        "cd web && pnpm run lint",
        "ruff check .",
        "just check",
        "cd a && cargo test",
        "cd a && cargo clippy",
        "cd b && go vet ./...",
        "cd b && go test ./...",
    }
    assert list(project.root.rglob("ran")) == []


def test_passages_past_the_limit_are_not_dropped_silently(project):
    project.write(
        ADR, "## Decision\n" + "".join(f"- Keep shelf {number} tidy.\n" for number in range(10_002))
    )
    assert f"{ADR}:10002: it holds over 10,000 passages" in project.run("intelligence", "status").out


def test_what_only_makes_sense_in_place_is_left_out(project):
    decision = "## Decision\n\nUse the [gateway][] for `list[int][]` routes.\n"
    project.write(
        ADR, f"{decision}\n## Risks\n\n- **Effort: S (2 days)** in all\n- The gateway may be slow.\n"
    )
    project.write(".kiro/steering/roadmap.md", "# Roadmap\n\nThis page lists the initiatives.\n")
    assert [record["summary"] for record in project.learned()] == [
        "Use the gateway for `list[int][]` routes.",
        "The gateway may be slow.",
    ]


def test_text_pasted_from_a_terminal_reads_like_clean_text(project):
    lines = ["# Use one pool", "Status: Accepted", "## Decision", "- Each process has one pool."]
    project.write(ADR, "\n\n".join(lines))
    clean = project.pack("Pool size", "idea")[0]
    project.write(ADR, "\n\n".join(f"\x1b[1;32m{line}\x1b[0m" for line in lines))
    assert "one pool. [ADR, accepted]" in clean
    assert project.pack("Pool size", "idea")[0] == clean
