"""Precedence, checkpoints, rulings, reports and checks, through the command line."""

import json
import shutil
from itertools import pairwise

import pytest

from sdd.core.schemas import validate

POSTGRES, REDIS = "Gift vouchers are stored in PostgreSQL.", "Gift vouchers are stored in Redis."
ADR, SPEC = "docs/adr/0001-vouchers.md", "docs/vouchers/03-techspec.md"
MEMORY, OTHER_ADR = "docs/vouchers/08-memory.md", "docs/adr/0002-vouchers.md"
ORDER = {
    "adr": ADR,
    "techspec": SPEC,
    "prd": "docs/vouchers/02-prd.md",
    "tasks": "docs/vouchers/04-tasks.md",
    "execution": "docs/vouchers/06-execution.md",
    "memory": MEMORY,
}


def state(project, path, text, status="approved"):
    if path.endswith("tasks.md"):
        return project.write(path, f"# Tasks\n\n- [ ] T001 {text}\n")
    approval = f"---\nstatus: {status}\n---\n" if "/adr/" in path or path[-6:] in ("pec.md", "prd.md") else ""
    return project.write(path, f"{approval}# Gift vouchers\n\n## Decision\n\n- {text}\n")


def listed(project, *args):
    result = project.json("conflicts", "list", *args)
    validate(result, "conflicts-list", "the list")
    return result["conflicts"]


def statuses(project):
    return {record["source_artifact"]: record["status"] for record in project.learned("--all")}


@pytest.fixture
def tie(project):
    """Two approved ADRs that disagree, and a feature that they bear on."""
    state(project, ADR, POSTGRES)
    state(project, OTHER_ADR, REDIS)
    state(project, ORDER["prd"], "Buyers redeem gift vouchers at checkout.")
    return listed(project)[0]["id"]


def test_memory_contradicts_an_approved_adr(project):
    state(project, ADR, POSTGRES)
    state(project, "docs/cards/08-memory.md", REDIS)
    state(project, SPEC, "Buyers redeem gift vouchers at checkout.")
    pack, manifest = project.pack("vouchers", "execution")
    [conflict] = manifest["conflicts"]
    assert (conflict["certainty"], conflict["winner"]) == ("confirmed", ADR)
    assert f"{ADR}:8" in pack and "docs/cards/08-memory.md:5" in pack
    assert pack.count(REDIS) == 1 and conflict["id"] in pack
    assert statuses(project) == {ADR: "active", SPEC: "active", "docs/cards/08-memory.md": "conflict"}


@pytest.mark.parametrize(
    ("strong", "weak"),
    [
        *pairwise(ORDER.values()),
        (ORDER["tasks"], "docs/vouchers/07-review.md"),
        ("docs/vouchers/07-review.md", MEMORY),
    ],
)
def test_each_step_outranks_the_next(project, strong, weak):
    state(project, strong, POSTGRES)
    state(project, weak, REDIS)
    [conflict] = listed(project)
    assert (conflict["winner"], conflict["settled_by"]) == (strong, "precedence")
    assert "outranks" in conflict["why"]
    _, manifest = project.pack("vouchers", "memory")
    assert [each["winner"] for each in manifest["conflicts"]] == [strong]


def test_the_derived_index_never_outranks_memory(project):
    state(project, MEMORY, REDIS)
    statuses(project)
    state(project, MEMORY, POSTGRES)
    state(project, "docs/cards/02-prd.md", "Buyers see how their gift vouchers are stored.")
    pack, manifest = project.pack("cards", "techspec")
    assert POSTGRES in pack and REDIS not in pack and manifest["conflicts"] == []


@pytest.mark.parametrize("status", ["proposed", "pondering"])
def test_an_unapproved_adr_stands_below_memory(project, status):
    state(project, ADR, POSTGRES, status)
    state(project, MEMORY, REDIS)
    assert [conflict["winner"] for conflict in listed(project)] == [MEMORY]


@pytest.mark.parametrize(("stage", "code"), [("techspec", 3), ("execution", 3), ("review", 3), ("tasks", 0)])
def test_a_tie_stops_the_critical_stages(project, tie, stage, code):
    built = project.json("context", "build", "--name", "vouchers", "--stage", stage, code=code)
    assert built["checkpoint_required"] == bool(code)
    assert tie in project.read(built["pack"])


def test_saving_waits_for_a_tie(project, tie):
    state(project, SPEC, "Gift vouchers have a barcode.", "draft")
    project.pack("vouchers", "techspec", code=3)
    saved = project.run("artifact", "save", "--name", "vouchers", "--stage", "techspec")
    assert saved.code == 3 and tie in saved.out + saved.err


def test_a_ruling_is_proposed_committed_and_lapses(project, tie):
    before = project.files()
    project.run("conflicts", "resolve", tie, "--winner", OTHER_ADR, code=3)
    assert project.files() == before and listed(project)[0]["blocking"]
    project.approved(
        "conflicts", "resolve", tie.lower(), "--winner", f"{OTHER_ADR}:8", "--why", "Measured {faster}."
    )
    [entry] = project.files().keys() - before.keys()
    validate(json.loads(project.read(entry))["data"], "conflict-record", entry)
    shutil.rmtree(project.root / ".sdd")
    [conflict] = listed(project)
    assert (conflict["winner"], conflict["settled_by"]) == (OTHER_ADR, "ruling")
    assert "Measured {faster}." in conflict["why"] and statuses(project)[ADR] == "conflict"
    project.pack("vouchers", "techspec")
    assert project.json("conflicts", "resolve", tie, "--winner", OTHER_ADR)["proposal"] is None
    project.write(ADR, project.read(ADR).replace("## Decision", "Some context.\n\n## Decision"))
    assert listed(project)[0]["winner"] == OTHER_ADR
    state(project, ADR, "All gift vouchers are stored in PostgreSQL.")
    assert listed(project)[0]["blocking"]


def test_no_conflict_can_be_ruled_and_reversed(project, tie):
    project.approved("conflicts", "resolve", tie, "--no-conflict")
    assert listed(project) == []
    refused = project.json("conflicts", "report", f"{ADR}:8", f"{OTHER_ADR}:8", "--why", "Again", code=2)
    assert refused["error"]["code"] == "already_ruled"
    project.approved("conflicts", "resolve", tie, "--winner", ADR)
    assert listed(project)[0]["winner"] == ADR


def test_a_rejected_ruling_settles_nothing(project, tie):
    proposal = project.json("conflicts", "resolve", tie, "--no-conflict", code=3)["proposal"]
    project.run("reject", proposal["id"], code=0)
    assert listed(project)[0]["blocking"]


def test_a_statement_that_lost_binds_nobody(project, tie):
    project.approved("conflicts", "resolve", tie, "--winner", OTHER_ADR)
    state(project, SPEC, "We store them twice. Gift vouchers are stored in Redis.", "draft")
    assert [conflict["id"] for conflict in listed(project)] == [tie]


def test_a_report_is_possible_until_a_human_rules(project):
    state(project, ADR, "Web nodes hold no state.")
    state(project, SPEC, "A basket lives in a map\n  inside the process.")
    assert listed(project) == []
    result = project.json("conflicts", "report", f"{SPEC}:9", f"{ADR}:8", "--why", "A map is state.")
    validate(result, "conflicts-report", "the report")
    name = result["conflict"]["id"]
    validate(json.loads(project.read(f".sdd/conflicts/{name}.json")), "conflict-record", name)
    project.write(".sdd/conflicts/torn.json", '{"sides": [')
    [conflict] = project.pack("vouchers", "execution")[1]["conflicts"]
    assert (conflict["id"], conflict["certainty"], conflict["winner"]) == (name, "possible", ADR)
    assert statuses(project)[SPEC] == "active"
    project.approved("conflicts", "resolve", name, "--winner", ADR)
    shutil.rmtree(project.root / ".sdd")
    assert statuses(project)[SPEC] == "conflict"


def test_a_sure_report_is_confirmed_until_a_human_rules(project):
    state(project, ADR, "Web nodes hold no gift vouchers.")
    state(project, OTHER_ADR, "A gift voucher lives in a map inside the process.")
    state(project, ORDER["prd"], "Buyers redeem gift vouchers at checkout.")
    report = ("conflicts", "report", f"{ADR}:8", f"{OTHER_ADR}:8", "--why", "The process is a web node.")
    name = project.json(*report, "--sure")["conflict"]["id"]
    validate(json.loads(project.read(f".sdd/conflicts/{name}.json")), "conflict-record", name)
    assert project.json(*report)["conflict"]["certainty"] == "confirmed"
    assert project.pack("vouchers", "techspec", code=3)[1]["conflicts"] == listed(project)
    project.approved("conflicts", "resolve", name, "--no-conflict")
    assert project.pack("vouchers", "techspec")[1]["conflicts"] == listed(project) == []


def test_a_stop_for_a_human_survives_a_copy_and_a_deleted_cache(project, tmp_path):
    state(project, ADR, "Web nodes hold no gift vouchers.")
    state(project, OTHER_ADR, "A gift voucher lives in a map inside the process.")
    state(project, ORDER["prd"], "Buyers redeem gift vouchers at checkout.")
    project.run("conflicts", "report", f"{ADR}:8", f"{OTHER_ADR}:8", "--why", "x", "--sure", code=0)
    shutil.rmtree(project.root / ".sdd/cache")
    project.pack("vouchers", "techspec", code=3)
    project.root = shutil.copytree(project.root, tmp_path / "copy")
    project.pack("vouchers", "techspec", code=3)


@pytest.mark.parametrize(("path", "blocking"), [(SPEC, True), (ORDER["prd"], True), (MEMORY, False)])
def test_a_sure_report_takes_nothing_out_of_force(project, path, blocking):
    state(project, ADR, "Logs rotate each week.")
    state(project, path, "Guests never see private posts.")
    line = 5 if path == MEMORY else 8
    project.run("conflicts", "report", f"{ADR}:8", f"{path}:{line}", "--why", "x", "--sure", code=0)
    assert [conflict["blocking"] for conflict in listed(project)] == [blocking]
    assert statuses(project) == {ADR: "active", path: "active"}


def test_any_passage_can_be_reported_and_ruled_on(project):
    guide = "# Agents\n\n## Storage\n\n- Gift vouchers stay out of\n  **every** cache.\n"
    project.write("AGENTS.md", guide)
    state(project, SPEC, REDIS)
    conflict = project.json("conflicts", "report", "AGENTS.md:6", f"{SPEC}:8", "--why", "x")["conflict"]
    assert conflict["sides"][0]["text"] == "Gift vouchers stay out of every cache."
    project.approved("conflicts", "resolve", conflict["id"], "--winner", "AGENTS.md")
    shutil.rmtree(project.root / ".sdd")
    project.write("AGENTS.md", guide.replace("## Storage", "Welcome.\n\n## Storage"))
    assert [each["winner"] for each in listed(project)] == ["AGENTS.md"]
    project.approved("conflicts", "resolve", conflict["id"], "--no-conflict")
    project.approved("conflicts", "resolve", conflict["id"], "--winner", SPEC)
    assert [each["winner"] for each in listed(project)] == [SPEC]
    project.write("AGENTS.md", guide.replace("every", "the page"))
    assert listed(project) == []


def test_two_entries_of_one_log_can_conflict(project):
    entries = [
        f"## ADR-00{number}: Gift vouchers\n\nStatus: Accepted\n\n### Decision\n\n{text}\n"
        for number, text in enumerate((POSTGRES, "Vans are white.", REDIS), 1)
    ]
    project.write("DECISIONS.md", "# Decisions\n\n" + "\n".join(entries))
    assert [(each["kind"], each["blocking"]) for each in listed(project)] == [("choice", True)]


def test_a_features_list_holds_what_its_pack_shows(project):
    state(project, ADR, POSTGRES)
    state(project, "docs/cards/08-memory.md", REDIS)
    state(project, SPEC, "Buyers redeem gift vouchers at checkout.")
    [conflict] = project.pack("vouchers", "execution")[1]["conflicts"]
    assert listed(project, "--name", "vouchers") == [conflict]


def test_a_pack_shows_five_possible_conflicts_at_most(project):
    things = ["crates", "labels", "pallets", "ramps", "scales", "tapes", "vans"]
    state(project, SPEC, "\n- ".join(f"Count the {thing}." for thing in things))
    state(project, MEMORY, "\n- ".join(f"Paint the {thing}." for thing in things))
    for line in range(len(things)):
        project.run(
            "conflicts", "report", f"{SPEC}:{8 + line}", f"{MEMORY}:{5 + line}", "--why", "Odd", code=0
        )
    assert len(listed(project)) == 7 and listed(project, "--confirmed") == []
    assert len(project.pack("vouchers", "execution")[1]["conflicts"]) == 5


@pytest.mark.parametrize(
    ("args", "code"),
    [
        (["resolve", "C-00000000", "--no-conflict"], "unknown_conflict"),
        (["resolve", "TIE"], "usage"),
        (["resolve", "TIE", "--winner", ADR, "--no-conflict"], "usage"),
        (["resolve", "TIE", "--winner", SPEC], "unknown_side"),
        (["report", f"{ADR}:8", "nowhere.md:1", "--why", "x"], "unknown_source"),
        (["report", f"{ADR}:8", "../outside.md:1", "--why", "x"], "outside_project"),
        (["report", f"{ADR}:8", f"{OTHER_ADR}:900", "--why", "x"], "no_statement"),
        (["report", f"{ADR}:8", f"{ADR}:8", "--why", "x"], "same_statement"),
        (["report", f"{ADR}:8", f"{OTHER_ADR}:8", "--why", " "], "no_reason"),
    ],
)
def test_bad_input(project, tie, args, code):
    assert (
        project.json("conflicts", *(arg.replace("TIE", tie) for arg in args), code=2)["error"]["code"] == code
    )


@pytest.mark.parametrize(("verb", "kind"), [("Supersedes", "superseded"), ("Amends", "amended")])
def test_a_later_adr_that_says_so_wins(project, verb, kind):
    state(project, ADR, POSTGRES)
    project.write(
        OTHER_ADR, f"# Vouchers\n\nStatus: Accepted\n\n{verb}: ADR-0001\n\n## Decision\n\n{REDIS}\n"
    )
    [conflict] = listed(project)
    assert (conflict["kind"], conflict["winner"], conflict["settled_by"]) == (kind, OTHER_ADR, "declaration")


def findings(project):
    found = project.run("check", "--name", "vouchers", "--json").json["findings"]
    return [(each["rule"], each["severity"], each["line"]) for each in found if each["rule"].endswith("-adr")]


@pytest.mark.parametrize(("status", "severity"), [("draft", "error"), ("approved", "warning")])
def test_check_names_the_line_that_contradicts_an_adr(project, status, severity):
    state(project, ADR, POSTGRES)
    state(project, SPEC, REDIS, status)
    assert findings(project) == [("contradicts-adr", severity, 8)]


def test_saving_a_tech_spec_that_contradicts_an_adr_fails(project):
    state(project, ADR, POSTGRES)
    state(project, SPEC, REDIS, "draft")
    saved = project.run("artifact", "save", "--name", "vouchers", "--stage", "techspec", code=1)
    assert f"Contradicts {ADR}:8" in saved.out


@pytest.mark.parametrize(("status", "winner"), [("draft", ADR), ("approved", SPEC)])
def test_a_declared_deviation_is_settled(project, status, winner):
    state(project, ADR, POSTGRES)
    state(project, SPEC, f"{REDIS} This deviates from ADR-0001, for speed.", status)
    [conflict] = listed(project)
    assert (conflict["kind"], conflict["winner"], conflict["blocking"]) == ("declared", winner, False)
    assert findings(project) == [] and statuses(project)[ADR] == "active"


@pytest.mark.parametrize(("cited", "expected"), [("ADR-0001", 1), ("ADR-0002, once ADR-0001", 0)])
def test_citing_a_superseded_adr(project, cited, expected):
    state(project, ADR, POSTGRES, "superseded by ADR-0002")
    state(project, OTHER_ADR, REDIS)
    state(project, SPEC, f"Follow {cited}.", "draft")
    assert findings(project) == [("cites-superseded-adr", "warning", 8)] * expected


def test_the_list_reads_in_the_projects_language_and_filters_by_feature(project):
    project.write("sdd.config.yaml", "language: pt-BR\n")
    state(project, ADR, POSTGRES)
    state(project, MEMORY, REDIS)
    state(project, "docs/vans/02-prd.md", "Paint the vans.")
    text = project.run("conflicts", "list", "--name", "vouchers", code=0).out
    assert f"{POSTGRES} `{ADR}:8` (prevalece)" in text and f"`{MEMORY}:5`" in text
    assert project.run("conflicts", "list", "--name", "vans").out == "Nenhum conflito encontrado.\n"


@pytest.mark.parametrize(
    ("rule", "decision"),
    [
        ("Voucher amounts are stored as integer cents.", "Voucher amounts have two decimal places."),
        ("Os valores do vale são centavos inteiros.", "Os valores do vale saem com vírgula decimal."),
        ("Voucher amounts are stored as integer cents.", "Voucher amounts are shown as a decimal."),
    ],
)
def test_how_a_value_is_shown_is_not_how_it_is_stored(project, rule, decision):
    state(project, ADR, rule)
    state(project, SPEC, decision)
    assert listed(project, "--confirmed") == []


def test_a_locked_decision_that_loses_to_an_adr_is_reported(project):
    state(project, ADR, POSTGRES)
    project.run("new", "Vouchers", code=0)
    project.pack("vouchers", "discuss")
    project.run("decisions", "capture", stdin=f"decisions: [{REDIS}]", code=0)
    for command, code in (("check", 0), ("artifact save --stage discuss", 3)):
        findings = project.json(*command.split(), code=code)["findings"]
        assert [(f["rule"], f["severity"]) for f in findings] == [("contradicts-adr", "warning")]
