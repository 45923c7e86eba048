"""From a candidate to an approved diff."""

import json
import re
import shutil
from urllib.parse import unquote

import pytest
from skills_ref import validate as validate_skill

from documents import adr
from sdd.core.schemas import validate

HOME = "docs/_project-intelligence"
QUALITY = f"{HOME}/quality-health.md"


@pytest.fixture
def rich(shop, project):
    """Something for each of the six documents."""
    adr(project, "0001-money", "Use cents.", title="1. Money | cents")
    adr(project, "0002-mail", "Queue the mail.", "Proposed", title="2. Mail")
    for slug in ("billing", "checkout"):
        shop.feature(
            slug,
            prd="## Users\n\n- **Support agent:** answers buyers.",
            techspec="## Code areas\n\n- `src/pay/gateway.py`: retries.\n\n"
            "## Risks\n\n- The provider sends a webhook twice.",
            review="## Findings\n\n- The gateway call has no timeout.\n\n## Validation\n\n- `make test`",
            memory="## Patterns\n\n- Every handler takes an idempotency key.",
        )
    return shop


def test_the_loop_closes(timeouts, project):
    timeouts.feature("labels", until="tasks")
    candidate = timeouts.signals()["repeated_finding"]["evidence"][0]["candidate"]
    before = project.files()
    proposal = timeouts.propose(candidate, "--text", "Give every outbound call a timeout")
    assert "+Give every outbound call a timeout\n" in proposal["diff"]
    assert project.files() == before
    assert "Give every outbound" not in project.pack("labels", "execution", "--terms", "outbound call")[0]
    project.run("approve", proposal["id"], "--yes", code=0)
    assert "Give every outbound" in project.pack("labels", "execution", "--terms", "outbound call")[0]
    assert "repeated_finding" not in timeouts.signals()
    assert project.json("promote", candidate)["proposal"] is None


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_promoted_statements_reach_briefs_and_their_frame_does_not(rich, project, language):
    project.write("sdd.config.yaml", f"language: {language}\n")
    rich.promote("--all", "--to", "docs")
    for slug in ("billing", "checkout"):
        shutil.rmtree(project.root / "docs" / slug)
    text = project.run("brief", "Gateway timeout, idempotency handler, webhook twice").out
    carried = [line for line in text.split("\n") if f"`{HOME}/" in line]
    assert all(part in "".join(carried) for part in ("no timeout", "idempotency", "sends a webhook"))
    assert len(carried) <= 4  # those three, and the validation command


def test_nothing_changes_before_approval(rich, project):
    before = project.files()
    for args in (["intelligence", "health"], ["intelligence", "metrics"], ["promote"]):
        project.run(*args, code=0)
    rich.propose("--all")
    assert project.files() == before


def test_all_writes_every_target_and_links_every_statement(rich, project):
    (project.root / ".cursor").mkdir()
    (project.root / ".claude").mkdir()
    rich.promote("--all", "--to", "docs,skill,clients")
    expected = {
        f"{HOME}/project-profile.md": "- Support agent (",
        f"{HOME}/architecture-map.md": "- `src/pay/`: most often `gateway.py`.",
        f"{HOME}/decision-index.md": "| [0001](../adr/0001-money.md) | Money \\| cents |",
        f"{HOME}/patterns-and-conventions.md": "- Every handler takes an idempotency key.",
        f"{HOME}/risk-register.md": "- The provider sends a webhook twice.",
        QUALITY: "- `make test` (",
        ".agents/skills/project-lessons/SKILL.md": "idempotency key",
        ".claude/skills/project-lessons/SKILL.md": "`make test`",
        "AGENTS.md": "- The gateway call has no timeout.",
        ".cursor/rules/sdd-lessons.mdc": "alwaysApply: true",
    }
    for path, part in expected.items():
        text = project.read(path)
        assert part in text
        for line in re.findall(r"^- .*", text, re.M):
            targets = re.findall(r"\]\(([^#)]+)", line)
            assert targets
            assert all(((project.root / path).parent / unquote(target)).is_file() for target in targets)
    assert "Mail" not in project.read(f"{HOME}/decision-index.md")
    assert validate_skill(project.root / ".agents/skills/project-lessons") == []
    (entry,) = (project.root / HOME / "ledger").iterdir()
    validate(json.loads(entry.read_bytes())["data"], "promotion", entry.name)
    shutil.rmtree(project.root / ".sdd")
    assert project.json("promote", "--all")["proposal"] is None
    assert list(rich.signals()) == ["unmitigated_risk"]


def test_a_mitigation_in_the_register_settles_the_risk(rich, project):
    rich.promote("risk-register")
    register = project.read(f"{HOME}/risk-register.md")
    project.write(f"{HOME}/risk-register.md", register.replace("twice.", "twice. Mitigation: deduplicate."))
    assert "unmitigated_risk" not in rich.signals()


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")])
def test_what_people_wrote_stays(timeouts, project, encoding, end):
    timeouts.promote("--all", "--to", "docs,clients")
    own = {}
    for path in (QUALITY, "AGENTS.md"):
        text = re.sub(r"(?m)^- [^(]*", "- Sempre dê um prazo. ", project.read(path)) + "\n## Notes\n\nOurs.\n"
        project.write(path, text.replace("\n", end).encode(encoding))
        own[path] = text.split("\n")
    for slug in ("tax", "vouchers"):
        timeouts.feature(slug, review="## Findings\n\n- Card numbers are written to the log.")
    timeouts.promote("--all", "--to", "docs,clients")
    for path, lines in own.items():
        now = (project.root / path).read_bytes().decode(encoding).split(end)
        (added,) = [at for at, line in enumerate(now) if "Card numbers" in line]
        assert now[added - 1].startswith("- Sempre")
        assert now[:added] + now[added + 1 :] == lines


def test_a_file_of_ones_own_gains_a_section_and_a_table_gains_rows(rich, project):
    project.write(QUALITY, b"# Ours\n\nNo last line end")
    rich.promote("--all")
    assert project.read(QUALITY).startswith("# Ours\n\nNo last line end\n\n## Repeated review findings")
    adr(project, "0003-ids", "IDs are opaque.", title="IDs")
    rich.promote("decision-index")
    assert project.read(f"{HOME}/decision-index.md").endswith(
        "cents |\n| [0003](../adr/0003-ids.md) | IDs |\n"
    )


def test_a_file_that_ends_in_an_open_fence_is_refused(timeouts, project):
    project.write(QUALITY, "# Ours\n\n```\ncode\n")
    assert QUALITY in project.run("promote", "--all", code=2).err


def test_a_deleted_line_does_not_come_back_even_with_new_evidence(timeouts, project):
    timeouts.promote("--all")
    (project.root / QUALITY).unlink()
    shutil.rmtree(project.root / "memory")
    timeouts.feature("abacus", review="## Findings\n\n- No timeout on the gateway call.")
    assert timeouts.candidates() == []


def test_a_rejection_holds_until_another_feature_says_it(timeouts, project):
    project.run("reject", timeouts.propose("--all")["id"], code=0)
    assert (timeouts.candidates(), timeouts.signals()) == ([], {})
    assert len(timeouts.candidates("--again")) == 1
    timeouts.feature("billing", review="\n\n## Findings\n\n- F-09: A gateway call still has no timeout.")
    assert timeouts.candidates() == []
    timeouts.feature("tax", review="## Findings\n\n- No timeout on the gateway call.")
    assert [len(row["evidence"]) for row in timeouts.candidates()] == [4]


def test_an_approved_statement_can_go_to_one_more_target(timeouts):
    assert timeouts.promote("--all", "--to", "clients")["files"] == ["AGENTS.md"]
    assert timeouts.promote("--all", "--to", "clients,skill")["files"] == [
        ".agents/skills/project-lessons/SKILL.md"
    ]


def test_promoted_and_raw_text_is_no_evidence(shop, project):
    lesson = "# Note\n\n## Patterns\n\n- Every handler takes an idempotency key.\n"
    shop.feature("billing", memory=lesson.removeprefix("# Note\n"))
    for folder in ("decisions", "handoffs", "sessions", "raw/active"):
        project.write(f"memory/{folder}/index.md", "# Index\n")
    project.write("memory/raw/active/one.md", lesson)
    project.write("memory/raw/active/two.md", lesson)
    assert shop.candidates() == []
    project.write(f"{HOME}/patterns-and-conventions.md", lesson)
    assert shop.candidates("--to", "skill") == []


def test_stale_and_conflicted_statements_are_no_candidates(shop, project):
    for slug in ("billing", "checkout"):
        patterns = "- Prices go through `src/money.py` for rounding.\n- Sessions are stored in Redis."
        shop.feature(slug, memory=f"## Patterns\n\n{patterns}")
    code = project.write("src/money.py", "CENTS = 100\n")
    project.commit()
    assert len(shop.candidates(type="pattern")) == 2
    code.unlink()
    adr(project, "0001-x", "Sessions must never be stored in Redis.", title="Sessions")
    project.commit()
    assert shop.candidates(type="pattern") == []


def test_a_promoted_adr_that_is_superseded_is_stale(rich, project):
    rich.promote("decision-index")
    adr(project, "0001-money", "Use cents.", "Superseded", title="Money")
    assert rich.places("stale_source") == [f"{HOME}/decision-index.md:9"]


def test_a_template_can_be_overridden(timeouts, project):
    template = "# Ours\n\n{% for row in statements.finding %}\n"
    template += "* {{ row.text }} {{ row.sources[0].link }}\n{% endfor %}\n"
    project.write(".agents/sdd/templates/promotion/quality-health.md.j2", template)
    timeouts.promote("quality-health", "--to", "docs")
    for slug in ("tax", "vouchers"):
        timeouts.feature(slug, review="## Findings\n\n- Card numbers are written to the log.")
    timeouts.promote("quality-health", "--to", "docs")
    lines = [line for line in project.read(QUALITY).split("\n") if line]
    assert [line[:2] for line in lines] == ["# ", "* ", "* "]
    assert lines[2] == "* Card numbers are written to the log. ../tax/07-review.md#L9"


def test_text_stays_text_and_secrets_stay_out(shop, project):
    secret = "hunter" + "2x9Qz7"
    shop.saying(
        "review", "Findings", *[f"Page prints {{{{ 7*7 }}}}, <script> and MAIL_TOKEN={secret} raw."] * 2
    )
    shop.promote("--all")
    assert "{{ 7*7 }}, &lt;script>" in project.read(project.json("rules")["rules"][0]["path"])
    written = [data for path, data in project.files().items() if not path.endswith("07-review.md")]
    assert secret.encode() not in b"".join(written)


def test_a_review_that_cannot_be_read_is_named(timeouts, project):
    project.write("docs/billing/07-review.md", b"\0\1\2\0\0\7")
    assert "docs/billing/07-review.md" in project.run("promote", code=0).err


def test_a_path_promotes_a_raw_note(project):
    for folder in ("decisions", "handoffs", "reports", "sessions"):
        project.write(f"memory/{folder}/index.md", "# Index\n")
    project.write("memory/raw/active/slow.md", "# Slow export\n\nThe export takes an hour.\n")
    proposal = project.json("promote", "memory/raw/active/slow.md", "--to", "sessions", code=3)["proposal"]
    assert "memory/sessions/slow.md" in proposal["files"]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["risk-registr"], "risk-register"),
        (["--all", "risk-register"], "not both"),
        (["--all", "--to", "wiki"], "docs, rule, skill"),
        (["--all", "--text", "Words"], "exactly one candidate"),
        (["../outside.md"], "outside the project"),
    ],
)
def test_bad_requests_name_the_cause(timeouts, project, args, said):
    assert said in project.run("promote", *args, code=2).err


def test_a_lesson_is_written_once_as_a_rule_and_its_document_points_to_it(timeouts, project):
    text = "Give every outbound call a timeout"
    timeouts.promote("--as", timeouts.candidates()[0]["id"], text)
    (rule,) = project.json("rules")["rules"]
    assert [path for path, data in project.outside_ledger().items() if text.encode() in data] == [
        rule["path"]
    ]
    assert f"(../../{rule['path']})" in project.read(QUALITY)
    assert "docs/refunds/07-review.md:9" in project.read(rule["path"])
    brief = project.run("brief", "Add an outbound call with a timeout", code=0).out
    assert rule["path"] in brief and QUALITY not in brief
    project.approved("forget", rule["id"], "--why", "The client sets it now")
    assert rule["id"] not in project.read(QUALITY) and timeouts.candidates() == []


def test_a_finding_that_nobody_worded_does_not_read_as_an_order(timeouts, project):
    timeouts.promote("--all")
    (rule,) = project.json("rules")["rules"]
    assert rule["text"] == "Do not repeat this review finding: The gateway call has no timeout."
