"""An organisation's decisions, shared among its repositories."""

import json

import pytest

from documents import SECRET, adr
from sdd.core.schemas import validate

COPY = "docs/_project-intelligence/shared/org"
NO_REDIS = '## Enforcement\n\n```json\n{"forbid_import": [{"pattern": "^redis", "path_glob": "src/**"}]}\n```'


def repository(project, name):
    made = type(project)(project.root.parent / name)
    made.git("init", "-q", "-b", "main")
    return made


@pytest.fixture
def org(project):
    org = repository(project, "org")
    adr(org, "0001-queues", "Queues live in PostgreSQL. Never use Redis.", more=NO_REDIS)
    org.write("AGENTS.md", "# Rules\n\n- Always log in JSON lines.\n")
    org.write("src/tool.py", "print(1)\n")
    org.commit()
    return org


def service(project, org, name="service", source=None):
    made = repository(project, name)
    made.write(
        "sdd.config.yaml",
        json.dumps({"shared": [{"name": "org"} | (source or {"git": org.root.as_uri(), "ref": "main"})]}),
    )
    adr(made, "0001-layout", "Modules are flat.")
    return made


def rules(project, *args, code):
    return sorted(finding["rule"] for finding in project.json("check", *args, code=code)["findings"])


def states(project):
    return {row["id"]: row["status"] for row in project.json("adr", "list")["adrs"]}


def test_two_services_follow_an_organisation_and_one_departs(project, org):
    billing, search = service(project, org, "billing"), service(project, org, "search")
    for each in (billing, search):
        each.write("src/app.py", "import os\n")
        assert rules(each, code=0) == ["shared-not-synced"]
        each.approved("shared", "sync")
        each.commit()
        assert states(each) == {"ADR-0001": "accepted", "org:ADR-0001": "accepted"}
        assert each.json("shared", "sync")["proposal"] is None
    pin = json.loads(billing.read(f"{COPY}/pin.json"))
    validate(pin, "pin", "pin.json")
    assert pin["commit"] == org.git("rev-parse", "HEAD").strip()
    assert not (billing.root / COPY / "src").exists()

    billing.write("src/app.py", "import os\nimport redis\n")
    [broken] = billing.json("check", "--base", "main", code=1)["findings"]
    assert (broken["rule"], broken["line"]) == ("decision-broken", 2)
    assert "org:ADR-0001" in broken["message"]

    adr(
        org,
        "0002-brokers",
        "Queues live in a broker. Never use Redis.",
        more=f"Supersedes ADR-1\n\n{NO_REDIS}",
    )
    org.commit()
    assert "org:ADR-0002" not in states(search)
    for each in (billing, search):
        assert "+Supersedes ADR-1" in each.approved("shared", "sync")["proposal"]["diff"]
        assert states(each) == {
            "ADR-0001": "accepted",
            "org:ADR-0001": "superseded",
            "org:ADR-0002": "accepted",
        }

    adr(billing, "0002-redis", "Billing queues live in Redis.", "Proposed", more="Departs from org:ADR-2.")
    assert rules(billing, code=1) == ["decision-broken"]
    billing.approved("adr", "accept", "2")
    assert rules(billing, code=0) == []
    search.write("src/app.py", "import redis\n")
    assert rules(search, code=1) == ["decision-broken"]


def test_shared_decisions_and_rules_are_quoted_with_their_origin(project, org):
    own = service(project, org, source={"path": "../org"})
    own.approved("shared", "sync")
    pack, _ = own.pack("Redis queues that log JSON lines", "idea")
    assert f"[ADR from org, accepted] `{COPY}/docs/adr/0001-queues.md:" in pack
    assert f"from org] `{COPY}/AGENTS.md:3`" in pack
    assert {row["path"] for row in own.json("search", "ADR-1")["results"]} == {"docs/adr/0001-layout.md"}
    assert own.json("adr", "new", "Next")["path"] == "docs/adr/0002-next.md"


def test_superseding_a_shared_record_leaves_its_copy_alone(project, org):
    own = service(project, org)
    own.approved("shared", "sync")
    offer = own.approved("adr", "supersede", "org:ADR-1", "--by", "1")
    assert offer["proposal"]["files"] == ["docs/adr/0001-layout.md"]
    assert states(own)["org:ADR-0001"] == "superseded"
    assert own.json("adr", "supersede", "1", "--by", "org:ADR-1", code=2)["error"]["code"] == "adr_shared"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("AGENTS.md", "- Log as you like.\n"),
        ("docs/adr/0002-own.md", "# Own\n"),
        ("AGENTS.md", None),
        ("pin.json", "{"),
        ("pin.json", None),
    ],
)
def test_a_copy_changed_by_hand_fails_check_until_it_is_synced(project, org, path, text):
    own = service(project, org)
    own.approved("shared", "sync")
    if text is None:
        (own.root / COPY / path).unlink()
    else:
        own.write(f"{COPY}/{path}", text)
    assert "shared-copy-edited" in rules(own, code=1)
    own.approved("shared", "sync")
    assert "shared-copy-edited" not in rules(own, code=0)


def test_a_checkout_with_other_line_ends_is_no_edit(project, org):
    own = service(project, org)
    own.approved("shared", "sync")
    own.write(f"{COPY}/AGENTS.md", own.read(f"{COPY}/AGENTS.md").replace("\n", "\r\n").encode())
    assert "shared-copy-edited" not in rules(own, code=0)


@pytest.mark.parametrize("how", ["git", "path"])
def test_an_unreachable_source_is_named_and_the_copy_still_binds(project, org, how):
    own = service(project, org, source={how: str(org.root)})
    own.approved("shared", "sync")
    org.root.rename(org.root.with_name("moved"))
    error = own.json("shared", "sync", code=2)["error"]
    assert error["code"] == "shared_unreachable" and str(org.root) in error["message"]
    own.write("src/app.py", "import redis\n")
    assert rules(own, code=1) == ["decision-broken"]


def test_a_source_cannot_run_a_program_or_hand_over_links_and_secrets(project, org):
    marker = project.root / "ran"
    for url in (f"ext::touch {marker}", f"--upload-pack=touch {marker}"):
        own = service(project, org, source={"git": url})
        assert own.json("shared", "sync", code=2)["error"]["code"] == "shared_unreachable"
    assert not marker.exists()
    private = project.write("private.md", "# Private\n\n## Decision\n\nNobody may read this.\n")
    (org.root / "docs/adr/0002-link.md").symlink_to(private)
    adr(org, "0003-keys", f"The password = {SECRET} is shared.")
    org.commit()
    for source in ({"git": str(org.root)}, {"path": str(org.root)}):
        diff = service(project, org, source=source).json("shared", "sync", code=3)["proposal"]["diff"]
        assert "0003-keys" in diff and "Nobody" not in diff and SECRET not in diff


def test_a_folder_of_records_can_be_the_source_and_can_be_dropped(project, org):
    own = service(project, org, source={"path": "../org/docs/adr"})
    own.approved("shared", "sync")
    assert states(own)["org:ADR-0001"] == "accepted"
    own.write("sdd.config.yaml", "language: en\n")
    own.approved("shared", "sync")
    assert states(own) == {"ADR-0001": "accepted"}
    assert own.json("shared", "sync", code=2)["error"]["code"] == "no_shared"


def test_a_rule_against_secrets_arrives_whole_and_other_secrets_do_not(project, org):
    rule = "## Enforcement\n\n```yaml\nforbid_pattern:\n  - pattern: 'api_key=[A-Za-z0-9]{20,}'\n```"
    adr(org, "0002-keys", f"The vault opens with password={SECRET} for now.", more=rule)
    org.commit()
    billing = service(project, org)
    billing.approved("shared", "sync")
    assert SECRET not in billing.read(f"{COPY}/docs/adr/0002-keys.md")
    billing.write("client.py", f"url = '/?api_key={'aB3d' * 6}'\n")
    assert "decision-broken" in rules(billing, code=1)


def test_what_the_source_tells_git_to_ignore_is_not_copied(project, org):
    org.write(".gitignore", "*-private.md\n")
    adr(org, "0002-private", "We close the office.")
    billing = service(project, org, source={"path": "../org"})
    files = billing.approved("shared", "sync")["proposal"]["files"]
    assert f"{COPY}/docs/adr/0001-queues.md" in files
    assert not [path for path in files if "private" in path]


def test_the_whole_copy_is_committed_whatever_the_project_ignores(project, org):
    org.write(".claude/rules/style.md", "# Style\n\n- Never use tabs.\n")
    org.commit()
    billing = service(project, org)
    billing.write(".gitignore", ".claude/\n")
    billing.approved("shared", "sync")
    billing.commit()
    assert f"{COPY}/.claude/rules/style.md" in billing.git("ls-files")


@pytest.mark.parametrize("scheme", ["https", "file", "nothing"])
@pytest.mark.parametrize("joint", ["", "/", "@", "%40"])
def test_no_error_prints_the_password_of_a_url(project, scheme, joint):
    halves = ["plum" * 2, "fig" * 3]
    url = f"{scheme}://deploy:{joint.join(halves)}@127.0.0.1:1/org.git"
    project.write("sdd.config.yaml", json.dumps({"shared": [{"name": "org", "git": url}]}))
    result = project.run("shared", "sync", code=2)
    assert "cannot be read" in result.err
    assert not [half for half in halves if half in result.err]


def test_a_remembered_rule_is_shared_and_only_an_approved_sync_lifts_it(project, org):
    org.approved("remember", "Never print in library code.", "--forbid-pattern", r"print\(")
    org.commit()
    billing = service(project, org)
    billing.write("old.py", "print(1)\n")
    assert "old.py:1" in billing.approved("shared", "sync")["proposal"]["summary"]
    billing.commit()
    billing.write("new.py", "print(2)\n")
    assert "decision-broken" in rules(billing, "--base", "HEAD", code=1)
    org.git("rm", "-rq", "memory")
    org.commit()
    billing.approved("shared", "sync")
    billing.run("check", "--base", "HEAD", code=0)
