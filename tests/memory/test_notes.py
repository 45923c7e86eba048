import pytest
import yaml
from skills_ref import validate as skill_problems

from documents import SECRET
from memory.links import broken_links, targets
from sdd.core.schemas import validate

RULE = "Every webhook handler must verify the payment signature before parsing the body."


def front(project, path):
    return yaml.safe_load(project.read(path).split("---\n")[1])


def test_init_makes_the_layers_and_can_be_repeated(project):
    made = project.json("memory", "init")
    validate(made, "memory-index", "output")
    for folder in ("human-requests", "decisions", "process", "raw/active", "raw/archive"):
        assert f"memory/{folder}/index.md" in made["changed"]
    assert broken_links(project) == set() and project.json("memory", "init")["changed"] == []


def test_an_older_tree_under_another_name_is_used_where_it_is(project):
    project.write("sdd/human-requests/req-001.md", "# Invoices\n")
    project.write("sdd/implementation/BATCH-001.md", "# Batch\n")
    assert project.json("memory", "add", "Seen today")["path"].startswith("sdd/raw/active/")
    assert not (project.root / "memory").exists() and project.json("memory", "status")["roots"] == ["sdd"]


def test_a_note_records_where_it_came_from(project):
    project.write("memory/human-requests/req-007.md", "# Invoices\n")
    args = (
        "memory",
        "add",
        "Retries: {{ 7*7 }} | doubled",
        "--to",
        "sessions",
        "--origin",
        "CI",
        "--request",
        "REQ-7",
    )
    note = project.json(*args)
    validate(note, "memory-add", "output")
    fields = front(project, note["path"])
    assert [fields[name] for name in ("id", "origin", "status", "request")] == [
        note["id"],
        "CI",
        "recorded",
        "REQ-7",
    ]
    assert note["path"].startswith(f"memory/sessions/{fields['date']}-retries")
    assert targets(project, note["path"]) == ["memory/human-requests/req-007.md"]
    assert f"| {note['id']} | Retries: {{{{ 7*7 }}}} \\| doubled |" in project.read(
        "memory/sessions/index.md"
    )
    before = project.files()
    assert project.json(*args) == note and project.files() == before


def test_a_note_cannot_approve_itself(project):
    note = project.json(
        "memory", "add", "-", "--to", "semantic", stdin="---\nstatus: approved\n---\n# Rule\n\nUse Redis.\n"
    )
    assert front(project, note["path"])["status"] == "draft" and "approved" not in project.read(note["path"])


def test_credentials_and_personal_data_stay_out_and_the_command_says_so(project):
    values = [SECRET, "support@example.com", "(11) 91234-5678", "529.982.247-25", "4111 1111 1111 1111"]
    project.write(
        "draft.txt", "senha: {}\nFalar com {} em {}, CPF {}, cartão {}".format(*values).encode("cp1252")
    )
    out = project.run("memory", "add", "--file", "draft.txt", "--title", f"Call {values[1]}", code=0).out
    for said in ("credential (1)", "e-mail address (2)", "phone number (1)", "CPF (1)", "card number (1)"):
        assert said in out
    (project.root / "draft.txt").unlink()
    everything = out.encode() + b"".join(
        p.read_bytes() + bytes(p) for p in project.root.rglob("*") if p.is_file()
    )
    assert not any(value.encode() in everything for value in (*values, "support-example"))
    assert "cartão".encode() in everything


def test_an_index_lists_its_folder_and_leaves_what_people_wrote(project):
    project.write("memory/reports/index.md", b"# Ours\r\n\r\nRead R-2 first.\r\n")
    project.write("memory/reports/R-2 load.md", "# Load test\n\nStatus: done\n\nIt held at [peak](x.md).\n")
    project.run("memory", "index", code=0)
    text = project.read("memory/reports/index.md")
    assert "| R-2 | Load test | It held at peak. | [R-2 load.md](R-2%20load.md) | done |" in text
    project.write(
        "memory/reports/index.md",
        text.replace("<!-- sdd:index:end", "Inside.\n<!-- sdd:index:end") + "Below.\n",
    )
    (project.root / "memory/reports/R-2 load.md").unlink()
    project.run("memory", "index", code=0)
    text = project.read("memory/reports/index.md")
    assert all(line in text for line in ("Read R-2 first.", "Inside.", "Below.")) and "Load test" not in text


def test_the_tree_speaks_portuguese(project):
    project.write("sdd.config.yaml", "language: pt-BR\n")
    note = project.json("memory", "add", "A fila dobrou.")
    assert "Arquivar" in project.approved("memory", "archive", note["id"])["proposal"]["summary"]
    assert "Título" in project.read("memory/raw/archive/index.md")
    assert "saudável" in project.run("memory", "status").out


def test_a_raw_note_becomes_an_episode_but_never_a_rule(project):
    project.write("memory/human-requests/req-007.md", "# Invoices\n")
    note = project.json("memory", "add", RULE, "--request", "req-007")
    project.write("README.md", f"[note]({note['path']})\n")
    assert (
        project.json("promote", note["path"], "--to", "skill", code=2)["error"]["code"]
        == "raw_has_no_authority"
    )
    project.approved("promote", note["path"])
    (episode,) = targets(project, "README.md")
    assert episode.startswith("memory/reports/") and RULE in project.read(episode)
    assert [front(project, episode)[name] for name in ("id", "status")] == [note["id"], "confirmed"]
    assert broken_links(project) == set()


def test_only_an_approved_rule_that_recurs_becomes_a_skill_or_contract(project):
    path = "memory/decisions/signatures.md"
    text = f"# Webhooks: verify {{first}}\n\nStatus: draft\n\n## Decision\n\n- {RULE}\n"
    project.write(path, text)
    assert project.json("promote", path, code=1)["error"]["code"] == "not_approved"
    project.write(path, text.replace("draft", "approved"))
    project.json("memory", "add", f"## Decisions\n\n- {RULE}")
    assert project.json("promote", path, code=1)["error"]["code"] == "not_recurring"
    project.json("memory", "add", f"## Decisions\n\n- {RULE}", "--to", "sessions")
    project.approved("promote", path)
    assert skill_problems(project.root / ".agents/skills/webhooks-verify-first") == []
    assert RULE in project.read(".agents/skills/webhooks-verify-first/SKILL.md")
    assert project.json("promote", path)["proposal"] is None
    project.approved("promote", path, "--to", "contract")
    assert front(project, "memory/contract-webhooks-verify-first.md")["status"] == "approved"
    assert broken_links(project) == set()


def test_a_promoted_skill_reaches_a_client_with_its_own_folder(project):
    project.write("CLAUDE.md", "# Notes\n")
    project.write("memory/decisions/hooks.md", f"# Hooks\n\nStatus: approved\n\n## Decision\n\n- {RULE}\n")
    project.json("memory", "add", f"## Decisions\n\n- {RULE}", "--to", "sessions")
    project.approved("promote", "memory/decisions/hooks.md")
    assert RULE in project.read(".claude/skills/hooks/SKILL.md")


@pytest.mark.parametrize("start", ["no tree", "a new tree", "committed indexes"])
def test_two_branches_that_each_add_a_note_merge_with_no_driver(project, start):
    if start == "committed indexes":
        project.write("memory/sessions/index.md", "# Ours\n")
    if start != "no tree":
        project.run("memory", "init", code=0)
        project.write("memory/.gitattributes", "")
    project.commit()
    for branch in ("left", "right"):
        project.git("switch", "-qc", branch, "main")
        project.run("memory", "add", f"Seen on the {branch}", "--to", "sessions", code=0)
        project.commit()
    project.git("merge", "-q", "--no-edit", "left")
    project.run("memory", "index", code=0)
    assert len(targets(project, "memory/sessions/index.md")) == 2


def test_a_first_note_adds_no_empty_folders(project):
    note = project.json("memory", "add", "Retries doubled")
    added = project.git("ls-files", "--others", "--exclude-standard").split()
    assert added == ["memory/.gitattributes", "memory/.gitignore", note["path"]]


@pytest.mark.parametrize("folder", ["decisions", "process", "skills"])
def test_a_note_gives_itself_no_authority(project, folder):
    text = "---\nalways: true\n---\n# Sessions in Redis\n\nStatus: approved\n\nSessions must be in Redis.\n"
    note = project.json("memory", "add", "-", "--to", folder, stdin=text)
    assert front(project, note["path"])["metadata"] == {"always": "true"}
    lines = project.run("brief", "Keep sessions in Redis").out.split("\n")
    assert all("draft" in line for line in lines if note["path"] in line)


@pytest.mark.parametrize("command", [["init"], ["add", "Seen today"]])
def test_a_folder_that_holds_a_constitution_does_not_become_a_tree(project, command):
    project.write("memory/constitution.md", "# Constitution\n\n- Every module must have tests.\n")
    before = project.files()
    assert project.json("memory", *command, code=2)["error"]["code"] == "folder_in_use"
    assert project.files() == before


def test_an_episode_of_the_same_name_is_never_replaced(project):
    for folder in ("raw/active", "reports"):
        project.write(f"memory/{folder}/slow.md", f"# Slow\n\nIn {folder}.\n")
    assert project.json("promote", "memory/raw/active/slow.md", code=2)["error"]["code"] == "exists"
