"""An accepted ADR's rules fail the code that breaks them."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from code_records import ADR, NO_REDIS, check, places, record
from sdd.index.code import patterns

IMPORTS = tomllib.loads(Path(__file__).with_name("imports.toml").read_text("utf-8"))["case"]


def test_a_forbidden_import_fails_at_its_line_and_quotes_the_decision(project):
    record(project)
    project.write("app/store.py", "import os\nimport redis\n")
    project.write("tools/seed.py", "import redis\n")
    [finding] = check(project)["findings"]
    assert (finding["path"], finding["line"], finding["severity"]) == ("app/store.py", 2, "error")
    assert f'"Never use Redis." ({ADR}:8)' in finding["message"]
    assert finding["fix"].startswith("Use the local cache. ")


@pytest.mark.parametrize("form", ["text", "github", "sarif", "markdown"])
def test_every_format_says_it(project, form):
    record(project)
    project.write("app/store.py", "import redis\n")
    out = project.run("check", "--format", form, code=1).out
    assert all(part in out for part in ("decision-broken", "app/store.py", "Never use Redis"))


@pytest.mark.parametrize("status", ["Proposed", "Rejected", "Superseded"])
def test_only_an_accepted_record_is_enforced(project, status):
    record(project, status=status)
    project.write("app/store.py", "import redis\n")
    assert places(project) == []


@pytest.mark.parametrize("case", IMPORTS, ids=lambda case: case["file"])
def test_imports_in_each_language(project, case):
    record(project, f"forbid_import: [{{pattern: '{case['pattern']}'}}]")
    project.write(case["file"], case["text"])
    assert places(project) == [f"{case['file']}:{line}" for line in case["lines"]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(project, encoding):
    record(project)
    project.write("app/é b.py", "import redis\r\n# ação\r\n".encode(encoding))
    assert places(project) == ["app/é b.py:1"]


def test_patterns_and_globs(project):
    record(
        project,
        r"""
        forbid_pattern:
          - {pattern: 'sleep\(', path_glob: ['app/**/*.{py,js}', '!app/jobs/**']}
        require_pattern:
          - {pattern: '@audited', path_glob: 'app/[id]/*'}
        """,
    )
    for path in ("app/a.py", "app/b.js", "app/c.txt", "app/jobs/d.py"):
        project.write(path, "x\nsleep(1)\n")
    project.write("app/[id]/good.py", "@audited\n")
    project.write("app/[id]/bad.py", "pass\n")
    project.write("app/[id]/deep/free.py", "pass\n")
    project.write("app/[id]/logo.png", b"\x89PNG\0\0\0\1\2\3")
    assert places(project) == ["app/[id]/bad.py:1", "app/a.py:2", "app/b.js:2"]


def test_a_rule_without_a_glob_spares_documents_and_vendored_code_and_needs_no_git(project):
    record(project, "forbid_pattern: [{pattern: Redis}]")
    for path in ("AGENTS.md", "vendor/x.go", "main.go"):
        project.write(path, "Redis\n")
    assert places(project) == ["main.go:1"]
    shutil.rmtree(project.root / ".git")
    assert places(project) == ["main.go:1"]


def test_a_rule_may_look_like_a_secret_and_a_secret_is_not_printed(project):
    secret = "ghp_" + "a1B2" * 9
    record(project, f"forbid_pattern: [{{pattern: '{secret}'}}]")
    project.write("a.py", f"token = '{secret}'\n")
    assert places(project) == ["a.py:1"]
    assert secret not in project.run("check").out


def test_a_program_named_like_a_secret_is_checked_but_never_quoted(project):
    record(project, "forbid_pattern: [{pattern: plain}]")
    for path in ("secrets.py", "secrets.json", ".env"):
        project.write(path, "plain = 'tulip'\n")
    assert places(project) == ["secrets.py:1"]
    assert "tulip" not in project.run("check").out


def test_a_package_s_record_governs_that_package(project):
    record(project, "forbid_import: []")
    record(project, path="packages/api/docs/adr/0001-cache.md")
    project.write("packages/api/app/a.py", "import redis\n")
    project.write("app/a.py", "import redis\n")
    assert places(project) == ["packages/api/app/a.py:1"]


def test_named_code_is_checked_and_not_called_unread(project):
    record(project)
    project.write("app/a.py", "import redis\n")
    project.write("app/b.py", "import os\n")
    assert places(project, "app") == ["app/a.py:1"]
    assert (places(project, "app/b.py"), check(project, "app/b.py")["unread"]) == ([], [])


def test_waivers_need_a_reason_a_comment_and_the_right_record(project):
    record(project)
    project.write(
        "app/a.py",
        """
        import redis  # sdd-allow ADR-0007: the migration reads the old store
        import redis
        # sdd-allow ADR-7: until May
        import redis
        import redis  # sdd-allow ADR-0007:
        import redis  # sdd-allow ADR-0008: another record
        import redis; x = "# sdd-allow ADR-0007: a string"
        """,
    )
    found = check(project)
    assert places(project) == ["app/a.py:2", "app/a.py:5", "app/a.py:6", "app/a.py:7"]
    assert "no reason" in found["findings"][1]["fix"]
    assert [(each["line"], each["reason"]) for each in found["waivers"]] == [
        (1, "the migration reads the old store"),
        (4, "until May"),
    ]
    assert "- `app/a.py:4` ADR-0007: until May" in project.run("check", "--format", "markdown").out


class TestBase:
    @pytest.fixture(autouse=True)
    def _old_faults(self, project):
        record(project)
        project.write("app/old.py", "import os\nimport redis\nx = 1\n")
        project.write("app/waived.py", "# sdd-allow ADR-0007: legacy\nimport redis\n")
        project.write("tools/free.py", "import redis\nseed = 1\n")
        project.commit()

    def weakened(self, project):
        found = check(project, "--base", "HEAD")["findings"]
        return [f["message"] for f in found if f["rule"] == "decision-weakened"]

    def test_only_added_lines_count(self, project):
        project.write("app/old.py", "import redis\nimport sys\nimport os\nimport redis\nx = 1\n")
        project.write("app/new.py", "import redis\n")
        assert places(project, "--base", "HEAD") == ["app/new.py:1", "app/old.py:1"]

    def test_new_line_ends_and_old_waivers_are_no_change(self, project):
        project.write("app/old.py", b"import os\r\nimport redis\r\nx = 1\r\n")
        project.write("app/waived.py", project.read("app/waived.py") + "y = 2\n")
        found = check(project, "--base", "HEAD")
        assert (found["findings"], found["waivers"]) == ([], [])

    def test_a_move_counts_only_if_it_brings_the_file_under_the_rule(self, project):
        project.git("mv", "app/old.py", "app/older.py")
        project.git("mv", "tools/free.py", "app/free.py")
        assert places(project, "--base", "HEAD") == ["app/free.py:1"]

    def test_deleting_a_waiver_brings_the_breach_back(self, project):
        project.write("app/waived.py", "import redis\n")
        assert places(project, "--base", "HEAD") == ["app/waived.py:1"]

    @pytest.mark.parametrize(
        ("change", "said"),
        [
            (lambda p: record(p, "forbid_import: []"), "removed or altered"),
            (lambda p: record(p, NO_REDIS.replace("redis", "rediss")), "removed or altered"),
            (lambda p: record(p, NO_REDIS.replace("app/**", "app/w*")), "no longer covers app/old.py"),
            (lambda p: record(p, status="Proposed"), "no longer in force"),
            (lambda p: (p.root / ADR).unlink(), "no longer in force"),
            (
                lambda p: p.write("docs/adr/0008-b.md", "# B\n\nStatus: Accepted\n\nSupersedes ADR-0007\n"),
                "in force",
            ),
            (lambda p: p.write("sdd.config.yaml", "sources: {exclude: [docs/adr]}"), "no longer in force"),
            (lambda p: p.write("sdd.config.yaml", "rules: {decision-broken: off}"), "set to off"),
        ],
    )
    def test_a_weakened_rule_is_told(self, project, change, said):
        change(project)
        [message] = self.weakened(project)
        assert said in message

    def test_a_wider_or_moved_rule_is_not_weakened(self, project):
        record(project, NO_REDIS.replace("app/**", "{app,lib}/**"))
        assert self.weakened(project) == []
        project.git("mv", ADR, "docs/adr/0007-local-cache.md")
        assert self.weakened(project) == []


@pytest.mark.parametrize(
    ("rules", "fence", "line", "said"),
    [
        ("forbid_import:\n  - pattern: a\n  - pattern: '(b'", "yaml", 15, "not a regular expression"),
        ("forbid_import:\n  - {pattern: a, path_globs: b}", "yaml", 14, "'path_globs' is not"),
        ("forbid_imports:\n  - pattern: a", "yaml", 14, "'forbid_imports' is not"),
        ("forbid_import: redis", "yaml", 13, "must be a list"),
        ("forbid_import: [redis]", "yaml", 13, "needs keys"),
        ("forbid_import: [{path_glob: a}]", "yaml", 13, "needs a pattern"),
        ("forbid_import: [{pattern: a}]\nforbid_import: [{pattern: b}]", "yaml", 13, "twice"),
        ("forbid_import:\n  - pattern: @a", "yaml", 14, "not valid YAML"),
        ('{\n"forbid_import": [{"pattern": "\\."}]}', "json", 14, "not valid JSON"),
        ("rules:\n  - {kind: forbid, pattern: a, path_glob: b}", "yaml", 14, "'forbid' is not"),
    ],
)
def test_a_malformed_rule_fails_at_its_line(project, rules, fence, line, said):
    record(project, rules, fence=fence)
    project.commit()
    [finding] = check(project, "--base", "HEAD")["findings"]
    assert (finding["rule"], finding["path"], finding["line"]) == ("decision-rule-malformed", ADR, line)
    assert said in finding["message"]


def test_the_heading_and_the_fence_may_say_more(project):
    record(project, heading="5. Enforcement (in CI)", fence='YAML title="Rules"')
    project.write("app/a.py", "import redis\n")
    assert places(project) == ["app/a.py:1"]


def test_a_linter_s_settings_are_no_rules(project):
    record(project, "rules:\n  no-console: [error]\nrequired_checks: [lint]")
    assert check(project)["findings"] == []


def test_no_pattern_hangs(project, monkeypatch):
    project.write("a.txt", "a" * 5000 + "!\n")
    monkeypatch.setattr(patterns, "SECONDS", 0.2)
    record(project, "forbid_pattern: [{pattern: '^(a|aa)+$'}]")
    assert places(project, rule="decision-rule-malformed") == [f"{ADR}:13"]


def test_adr_kit_s_form(project):
    rules = {
        "forbid_import": [{"pattern": r"^\s*(?:import|from)\s+redis\b", "path_glob": "{app,lib}/**"}],
        "forbid_pattern": [{"pattern": r"--(?!safe)\w+-key", "path_glob": "*.sh"}],
        "require_pattern": [],
        "llm_judge": False,
    }
    record(project, json.dumps(rules, indent="\t"), fence="json")
    project.write("lib/a.py", "import os\nfrom redis import A\n")
    project.write("run.sh", "x --safe-key\nx --api-key\n")
    project.write("deep/run.sh", "x --api-key\n")
    assert places(project) == ["lib/a.py:2", "run.sh:2"]


def test_asdecided_s_form(project):
    rules = """
        version: 1
        eligibility: eligible
        rules:
          - id: offline
            kind: forbid_import
            path_glob: "src/*.rs"
            pattern: '^(hyper|ureq)(::|$)'
    """
    record(project, rules, heading="Code Constraints")
    project.write("src/net/a.rs", "use ureq::Agent;\n")
    assert places(project) == ["src/net/a.rs:1"]


def test_mneme_s_form(project):
    rules = """
        - Keep it small: one process.
        - FORBID_LITERAL: install old.tool
        - FORBID_LITERAL:
            value: beta
            include_paths:
              - "guide/**"
            exclude_paths:
              - "guide/past/**"
        - FORBID_DEPENDENCY: mongodb
        - FORBID_PATH: legacy/**
        - REQUIRE_PATH: billing/**
        - FORBID-LITERAL: typo
    """
    record(project, rules, heading="Constraints", fence="")
    project.write(
        "a.js", "// install old.tool-next\n// install old.tool\nimport 'mongodb'\nimport './mongodb'\nbeta\n"
    )
    for path in ("guide/a.md", "guide/past/a.md", "legacy/a.py"):
        project.write(path, "beta\n")
    assert places(project) == ["a.js:2", "a.js:3", "guide/a.md:1", "legacy/a.py:1"]
    assert places(project, rule="decision-rule-malformed") == [f"{ADR}:23"]


def test_a_scope_or_rule_that_can_never_apply_is_a_warning(project):
    record(project)
    project.write("docs/adr/0008-b.md", "---\nstatus: accepted\naffects: [gone/**]\n---\n# B\n")
    project.write("docs/adr/0009-c.md", "---\nstatus: proposed\naffects: [soon/**]\n---\n# C\n")
    assert places(project, rule="decision-scope-empty") == [f"{ADR}:14", "docs/adr/0008-b.md:1"]
    project.write("app/a.ex", "import Redis\n")
    project.write("gone/a.py", "")
    [finding] = check(project)["findings"]
    assert "forbid_pattern" in finding["fix"]


def test_code_that_cites_a_superseded_or_missing_record_is_warned(project):
    project.write("docs/adr/0001-a.md", "# A\n\nStatus: Superseded by ADR-0002\n")
    project.write("docs/adr/0002-b.md", "# B\n\nStatus: Accepted\n")
    project.write("a.py", "x = 1\n# See ADR-0001.\n# ADR-0001 again\n")
    project.write("b.py", "# ADR-0001, then ADR-0002\nsample = 'ADR-0055'\n")
    project.write("data.json", '{"title": "# ADR-0056"}')
    project.write("C.java", "@ADR(9)\nclass C {}\n")
    assert places(project, rule="code-cites-superseded-adr") == ["a.py:2"]
    assert places(project, rule="code-cites-missing-adr") == ["C.java:1"]
    project.commit()
    project.write("a.py", project.read("a.py") + "# ADR-0030\n")
    assert [(f["path"], f["line"]) for f in check(project, "--base", "HEAD")["findings"]] == [("a.py", 4)]


def test_each_entry_of_a_log_has_its_own_rules(project):
    entries = [
        f"## DEC-{number}: No {name}\n\nStatus: {status}\n\nWe do without {name}.\n\n"
        f"### Enforcement\n\n```yaml\nforbid_import: [{{pattern: {name}}}]\n```\n"
        for number, name, status in (
            (1, "redis", "Accepted"),
            (2, "celery", "Proposed"),
            (3, "rq", "Accepted"),
        )
    ]
    project.write("DECISIONS.md", "# Decisions\n\n" + "\n".join(entries))
    project.write("a.py", "import redis\nimport celery\nimport rq  # sdd-allow DEC-3: until May\n")
    [finding] = check(project)["findings"]
    assert (finding["line"], "DEC-1 forbids" in finding["message"]) == (1, True)
    assert project.json("why", "a.py")["results"][0]["cited_at"] == 3


def test_other_records_elsewhere_do_not_confine_the_only_adr_folder(project):
    record(project, path="handbook/adr/0007-cache.md")
    for number in (1, 2, 3):
        project.write(
            f"rfcs/{number:04}-a.md", f"# RFC {number}\n\nStatus: Accepted\n\n## Decision\n\nGo on.\n"
        )
    project.write("app/a.py", "import redis\n")
    assert places(project) == ["app/a.py:1"]
