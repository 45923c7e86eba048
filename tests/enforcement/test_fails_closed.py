"""Either a rule is enforced, or `check` says that it is not and why."""

import json
import os

import pytest

from code_records import ADR, NO_REDIS, check, places, record
from conftest import Sandbox
from sdd.checks import formats

ANYWHERE = "forbid_import: [{pattern: '^redis$'}]"
SUCCESSOR = "docs/adr/0008-redis.md"


def found(project, *args):
    return {(each["rule"], each["severity"]) for each in check(project, *args)["findings"]}


def edit(project, old, new, path=ADR):
    assert old in project.read(path)
    project.write(path, project.read(path).replace(old, new))


@pytest.fixture
def branch(project):
    """A rule on main, and a branch that breaks it."""
    record(project, ANYWHERE)
    project.write("app/a.py", "x = 1\n")
    project.commit()
    project.git("switch", "-qc", "work")
    project.write("app/b.py", "import redis\n")
    return project


@pytest.mark.parametrize(
    "weaken",
    [
        lambda p: record(p, "forbid_import: []"),
        lambda p: record(p, ANYWHERE, status="Proposed"),
        lambda p: record(p, NO_REDIS.replace("app/**", "lib/**")),
        lambda p: p.git("rm", ADR),
        lambda p: p.write(SUCCESSOR, "# Redis\n\nStatus: Accepted\n\nSupersedes ADR-0007\n"),
        lambda p: p.write("sdd.config.yaml", "sources: {exclude: [app]}"),
        lambda p: p.write("sdd.config.yaml", "rules: {decision-broken: off, decision-weakened: off}"),
        lambda p: p.write("app/sdd.config.yaml", ""),
        lambda p: p.write("docs/sdd.config.yaml", ""),
    ],
)
def test_the_rules_at_the_base_judge_the_change(branch, weaken):
    weaken(branch)
    assert {("decision-broken", "error"), ("decision-weakened", "warning")} <= found(branch, "--base", "main")


def test_a_narrowing_that_frees_no_file_yet_is_reported(branch):
    branch.write("app/b.py", "")
    record(branch, "forbid_import: [{pattern: '^redis$', path_glob: '!next/**'}]")
    [finding] = check(branch, "--base", "main")["findings"]
    assert finding["message"].endswith("no longer covers next/**")


def test_a_new_document_is_no_code_to_the_earlier_rules(project):
    record(project, "forbid_pattern: [{pattern: Redis}]")
    project.commit()
    project.write("AGENTS.md", "Never use Redis.\n")
    project.write("sdd.config.yaml", "sources: {exclude: [build]}")
    assert places(project, "--base", "HEAD") == []


def test_a_package_s_rule_keeps_its_scope_at_the_base(project):
    record(project, "forbid_import: []")
    record(project, ANYWHERE, path="web/docs/adr/0001-cache.md")
    project.write("web/a.py", "x = 1\n")
    project.commit()
    project.write("app/a.py", "import redis\n")
    assert found(project, "--base", "HEAD") == set()


def test_an_approval_lifts_a_rule_for_its_own_change_only(branch):
    branch.write(SUCCESSOR, "# Redis\n\nStatus: Accepted\n\n## Decision\n\nSessions live in Redis.\n")
    original = branch.read(ADR)
    offer = branch.approved("adr", "supersede", "7", "--by", "8")
    assert "Checks that end:\n- ADR-0007: forbid_import ^redis$" in offer["proposal"]["summary"]
    assert found(branch, "--base", "main") == set()
    branch.git("rm", "-qf", "--ignore-unmatch", SUCCESSOR)
    (branch.root / SUCCESSOR).unlink(missing_ok=True)
    branch.write(ADR, original)
    branch.commit()
    branch.git("rm", ADR)
    assert ("decision-weakened", "warning") in found(branch, "--base", "HEAD")


def test_accepting_shows_the_lines_that_would_fail(branch):
    record(branch, ANYWHERE, status="Proposed")
    summary = branch.json("adr", "accept", "7", code=3)["proposal"]["summary"]
    assert "Checks that begin:\n- ADR-0007: forbid_import ^redis$" in summary
    assert '- app/b.py:1: "redis"' in summary
    record(branch, "forbid_import: [{pattern: '('}]", status="Proposed")
    assert branch.json("adr", "accept", "7", code=2)["error"]["code"] == "bad_rule"


def test_a_remembered_rule_is_enforced_waived_and_protected(project):
    project.write("app/a.py", "x = 1\n")
    project.approved("remember", "Do without Redis.", "--in", "app", "--forbid-import", "^redis$")
    [rule] = project.json("rules")["rules"]
    project.commit()
    project.write("app/b.py", f"import redis\nimport redis  # sdd-allow {rule['id']}: the old store\n")
    project.write("tools/c.py", "import redis\n")
    assert places(project, "--base", "HEAD") == ["app/b.py:1"]
    project.git("rm", rule["path"])
    assert places(project, "--base", "HEAD") == ["app/b.py:1"]
    project.git("checkout", "HEAD", rule["path"])
    project.approved("forget", rule["id"], "--why", "We run Redis now.")
    assert found(project, "--base", "HEAD") == set()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Enforcement", "## Enforcment"),
        ("## Enforcement", "**Enforcement:**"),
        ("```yaml", "```text"),
        ("```yaml\n", ""),
        ("- Never use Redis.", "\n```sql\nselect 1"),
        ("```yaml\nforbid_import: [", "```toml\nforbid_import = ["),
    ],
)
def test_a_block_that_is_not_read_names_the_right_form(branch, old, new):
    edit(branch, old, new)
    branch.commit()
    findings = check(branch, "--base", "HEAD")["findings"]
    [message] = [each["message"] for each in findings if each["rule"] == "decision-rule-malformed"]
    assert "```yaml fence under the heading `## Enforcement`" in message


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (r'forbid_pattern: [{pattern: "\bredis\b"}]', "single quotes"),
        ("forbid_import:\n  - pattern: ‘^redis$’", "single quotes"),
        ("forbid_pattern:\n  - pattern: color #fff", "single quotes"),
        ("forbid_import:\n  - pattern: redis\n    path_glob: !app/jobs", "single quotes"),
        ("forbid_import:\n  - pattern: redis\n    pattern: kafka", "twice"),
        ("forbid_pattern:\n  - pattern: |\n      a\n      b", "line break"),
        ("forbid_import:\npattern: redis", "'pattern' is not"),
        ("forbid: [redis]", "is not one of"),
        ("forbidden_imports: [{pattern: redis}]", "is not one of"),
        ("forbid_pattern: [{pattern: '((a{999}){999}){999}'}]", "repeats"),
        ("forbid_command: [{pattern: npm, path_glob: web}]", "no path_glob"),
    ],
)
def test_a_garbled_rule_is_an_error(project, rules, said):
    record(project, rules)
    [finding] = check(project)["findings"]
    assert finding["rule"] == "decision-rule-malformed" and said in finding["message"]


def test_a_block_scalar_is_a_pattern(branch):
    record(branch, "forbid_pattern:\n  - pattern: >\n      import redis\n    message: Use a table.")
    assert places(branch) == ["app/b.py:1"]


def test_prose_about_rules_is_no_rule(branch):
    edit(branch, "- Never use Redis.", "- Forbidden imports: see the `forbid_import` list below.")
    assert found(branch) == {("decision-broken", "error")}


def test_rules_that_are_not_in_force_for_no_plain_reason_are_named(branch):
    edit(branch, "Accepted", "Hmm")
    branch.write("AGENTS.md", f"# Rules\n\n## Enforcement\n\n```yaml\n{ANYWHERE}\n```\n")
    branch.commit()
    assert places(branch, "--base", "HEAD", rule="decision-not-enforced") == ["AGENTS.md:6", f"{ADR}:13"]


def test_records_that_supersede_each_other_are_named(branch):
    edit(branch, "Accepted", "Accepted\n\nSupersedes ADR-0008")
    branch.write(SUCCESSOR, "# Redis\n\nStatus: Accepted\n\nSupersedes ADR-0007\n")
    branch.commit()
    assert ("decision-not-enforced", "error") in found(branch, "--base", "HEAD")


def test_a_record_with_rules_that_is_too_large_always_fails(branch):
    branch.write(ADR, branch.read(ADR) + "word " * 500_000)
    branch.commit()
    assert found(branch, "--base", "HEAD") == {("source-unreadable", "error")}


def test_a_staged_breach_fails_and_a_committed_one_is_told(branch):
    branch.git("add", "-A")
    branch.write("app/b.py", "x = 2\n")
    assert found(branch, "--base", "main") == found(branch) == {("decision-broken", "error")}
    assert "git add" in branch.run("check").out
    branch.git("commit", "-qm", "Breach")
    branch.git("add", "-A")
    assert found(branch, "--base", "main") == {("decision-broken", "warning")}
    branch.commit()
    assert found(branch, "--base", "main") == set()


@pytest.mark.parametrize("kept", ["app", "docs"])
def test_a_sparse_checkout_hides_neither_the_rule_nor_the_breach(branch, kept):
    branch.commit()
    branch.git("sparse-checkout", "set", kept)
    assert found(branch, "--base", "main") == {("decision-broken", "error")}
    assert found(branch) == {
        ("decision-broken", "error") if kept == "app" else ("code-unreadable", "warning")
    }


def test_a_record_that_is_gone_from_the_folder_is_told(branch):
    (branch.root / ADR).unlink()
    assert found(branch) == {("decision-weakened", "warning")}


def test_records_in_a_submodule_are_read_or_named(project, tmp_path):
    records = Sandbox(tmp_path / "records")
    records.git("init", "-q")
    record(records, ANYWHERE, path="0007-cache.md")
    records.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", str(records.root), "docs/adr")
    project.commit()
    project.write("a.py", "import redis\n")
    assert places(project, "--base", "HEAD") == ["a.py:1"]
    project.git("submodule", "deinit", "-f", "docs/adr")
    assert places(project, "--base", "HEAD", rule="decision-not-enforced") == ["docs/adr:1"]


@pytest.mark.parametrize("setting", ["color.ui=always", "diff.renames=false", "grep.fullName=true"])
def test_git_s_settings_change_nothing(branch, setting):
    branch.write("app/c.py", "# See ADR-0030.\n")
    branch.commit()
    branch.git("mv", "app/b.py", "app/moved.py")
    expected = check(branch, "--base", "HEAD"), check(branch)
    branch.git("config", *setting.split("="))
    branch.git("clean", "-qfdx")
    assert (check(branch, "--base", "HEAD"), check(branch)) == expected


@pytest.mark.parametrize("where", ["../ignore", ".git/info/exclude"])
def test_a_user_s_own_ignore_file_hides_no_code(branch, where):
    branch.write("app/c.py", "# See ADR-0030.\n")
    branch.write(where, "*.py\n")
    branch.git("config", "core.excludesFile", str(branch.root / "../ignore"))
    expected = {("decision-broken", "error"), ("code-cites-missing-adr", "warning")}
    assert found(branch, "--base", "main") == found(branch) == expected


@pytest.mark.parametrize("target", ["kept/cache.md", "kept/cache.text"])
def test_a_record_that_is_a_link_cannot_be_removed_unseen(project, target):
    record(project, ANYWHERE, path=target)
    (project.root / ADR).parent.mkdir(parents=True)
    (project.root / ADR).symlink_to(f"../../{target}")
    project.commit()
    project.write("notes.md", "A note.\n")
    project.write("a.py", "x = 1\n")
    assert found(project, "--base", "HEAD") == set()
    project.write("a.py", "import redis\n")
    assert places(project, "--base", "HEAD") == ["a.py:1"]
    project.git("rm", ADR)
    assert {("decision-broken", "error"), ("decision-weakened", "warning")} <= found(
        project, "--base", "HEAD"
    )


def test_a_link_at_the_base_leads_no_write_outside(branch, tmp_path):
    outside = tmp_path / "outside.yaml"
    outside.write_text("budget: [")
    (branch.root / "sdd.config.yaml").symlink_to(outside)
    branch.commit()
    branch.git("rm", "sdd.config.yaml")
    branch.write("app/c.py", "import redis\n")
    assert places(branch, "--base", "HEAD") == ["app/c.py:1"] and outside.read_text() == "budget: ["


def test_a_repository_that_git_refuses_is_an_error(branch, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in branch.run("check", code=2).err


@pytest.mark.parametrize("name", ["id_map.sql", "credentials.rb", os.fsdecode(b"caf\xe9.py"), "a\x1b[2J.py"])
@pytest.mark.parametrize("form", ["text", "github", "sarif", "markdown"])
def test_no_program_is_skipped_for_its_name(project, name, form):
    record(project, "forbid_pattern: [{pattern: DROP}]")
    project.commit()
    project.write(name, "DROP TABLE users\n")
    result = project.spawn("check", "--base", "HEAD", "--format", form)
    assert (result.code, "decision-broken" in result.out, "\x1b" in result.out) == (1, True, False)


@pytest.mark.parametrize(
    ("name", "line", "waives"),
    [
        ("a.py", "DROP  # sdd-allow ADR-7: the reason", False),
        ("a.py", "DROP  # sdd-allow ADR-7: <TODO>", False),
        ("a.py", '"""DROP sdd-allow ADR-7: in a docstring"""', False),
        ("a.lua", "run('DROP', 'see --help # sdd-allow ADR-1: text')", False),
        ("a.sh", 'psql -c "DROP; # sdd-allow ADR-7: in a string"', False),
        ("a.sql", "DROP TABLE x; -- sdd-allow ADR-7: it was never used", True),
        ("a.html", "<p>It's DROP</p> <!-- sdd-allow ADR-7: a caption -->", True),
        ("a.jsx", "<p>DROP {/* sdd-allow ADR-7: a caption */}</p>", True),
    ],
)
def test_a_waiver_is_a_real_reason_in_a_comment(project, name, line, waives):
    record(project, "forbid_pattern: [{pattern: DROP}]")
    project.write(name, f"{line}\n")
    assert places(project) == ([] if waives else [f"{name}:1"])


def test_a_variable_cites_no_record(project):
    record(project, "forbid_import: []")
    project.write("a.py", "adr1 = row['adr2']  # adr3 is the town\nADR_4 = {'adr': 5}\n# As ADR0006 says.\n")
    assert places(project, rule="code-cites-missing-adr") == ["a.py:3"]


def test_sarif_stays_within_github_s_limit(branch, monkeypatch):
    monkeypatch.setattr(formats, "MOST_RESULTS", 2)
    branch.write("app/b.py", "# See ADR-0030.\n" + "import redis\n" * 3)
    [run] = json.loads(branch.run("check", "--format", "sarif", code=1).out)["runs"]
    assert [each["level"] for each in run["results"]] == ["error", "error"]
    assert "2 more" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_the_summary_shows_a_new_decision_beside_the_closest(branch):
    branch.write(SUCCESSOR, "# Sessions\n\nStatus: Proposed\n\n## Decision\n\nSessions live in Redis.\n")
    text = branch.run("check", "--base", "main", "--format", "markdown").out
    section = text.split("### New decisions")[1].split("###")[0]
    assert f"- Sessions `{SUCCESSOR}`\n  - " in section and "Never use Redis" in section


@pytest.mark.parametrize(
    ("path", "is_named"),
    [
        ("pkg/memory/rules/no-redis.md", True),
        ("memory/rules/no-redis.txt", True),
        ("docs/template-policy.md", True),
        ("docs/adr-template.md", False),
    ],
)
def test_rules_in_the_wrong_place_are_named(branch, path, is_named):
    branch.write(path, f"No Redis.\n\n## Enforcement\n\n```yaml\n{ANYWHERE}\n```\n")
    assert places(branch, rule="decision-not-enforced") == [f"{path}:6"] * is_named


@pytest.mark.parametrize(("indent", "line"), [(1, 14), (None, 1)])
def test_the_imports_of_a_notebook_are_read_in_its_code_cells(branch, indent, line):
    def notebook(*code):
        prose = {"cell_type": "markdown", "source": ["import redis\n"]}
        cells = [prose, {"cell_type": "code", "outputs": [], "source": code}]
        return json.dumps({"cells": cells}, indent=indent)

    branch.write("app/b.py", "")
    branch.write("app/broken.ipynb", notebook("# The cache\n", "import redis"))
    branch.write("app/sound.ipynb", notebook("import os"))
    branch.write(
        "app/waived.ipynb", notebook("import redis  # sdd-allow ADR-0007: it measures the old cache")
    )
    assert places(branch, "--base", "main") == [f"app/broken.ipynb:{line}"]


@pytest.mark.parametrize("path", ["notes/caching.md", "docs/adr/README.md"])
def test_rules_in_a_file_that_is_no_source_are_reported(project, path):
    project.write(path, f"# Caching\n\n## Enforcement\n\n```yaml\n{ANYWHERE}\n```\n")
    assert ("decision-not-enforced", "error") in found(project)


@pytest.fixture
def linked(project):
    """A rule for app/, where a link leads to a file that lies outside app/."""
    record(project, "forbid_import: [{pattern: '^redis$', path_glob: 'app/**'}]")
    project.write("app/a.py", "x = 1\n")
    project.write("lib/b.py", "x = 1\n")
    (project.root / "app/b.py").symlink_to("../lib/b.py")
    project.commit()
    return project


@pytest.mark.parametrize("args", [(), ("--base", "HEAD")])
def test_a_link_is_checked_as_the_file_that_it_leads_to(linked, args):
    assert found(linked, *args) == set()
    linked.write("lib/b.py", "import redis\n")
    assert [(each["rule"], each["path"]) for each in check(linked, *args)["findings"]] == [
        ("decision-broken", "app/b.py")
    ]


def test_a_link_that_leaves_the_project_is_reported_and_not_opened(linked, tmp_path_factory):
    outside = tmp_path_factory.mktemp("elsewhere") / "c.py"
    outside.write_text("import redis\n")
    (linked.root / "app/c.py").symlink_to(outside)
    assert found(linked, "--base", "HEAD") == {("code-unreadable", "error")}


def test_a_link_to_a_store_of_secrets_is_not_opened(linked):
    linked.write(".env", "import redis\n")
    (linked.root / "app/c.py").symlink_to("../.env")
    assert found(linked, "--base", "HEAD") == set()
