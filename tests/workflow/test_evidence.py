"""Evidence that cites what is not there."""

import pytest

from workflow.flow import QUICK, TEXT, Flow, check

TESTS = "def test_credits_the_buyer():\n    pass\n"
FOUND = [
    "`pytest tests/test_refunds.py::test_credits_the_buyer[eur]` passes",
    "`pytest test_refunds.py -k test_credits`: 1 passed",
    "`python -m unittest tests.test_refunds`",
    "see tests/test_refunds.py:1 and `test_credits_the_buyer`.",
    "`POST /refunds` on Node.js gives `application/json`, saved as `out.json` and /tmp/run/out.json",
    "`build/report.xml` lists it, as does https://example.org/ci/run.html; so do `tests/**/*.py`",
    "the old `src/legacy.py` was deleted, and `src/cache.py` does not exist",
    "shipped through TestFlight from `release/v1.2`, as `A.md/B.md` say",
]
NOT_FOUND = {
    "`pytest tests/test_limits.py` passes": "tests/test_limits.py",
    "`pytest tests/test_refunds.py::TestRefunds::test_credits`": "tests/test_refunds.py::test_credits",
    "`pytest test_limits.py`: no failures": "test_limits.py",
    "test_rejects_long_notes passes.": "test_rejects_long_notes",
    "`go test -run TestLimit ./...`": "TestLimit",
    "`cargo test notes::tests::cuts_at_forty`": "cuts_at_forty",
    "see src/limits.py:12": "src/limits.py",
}


def reviewed(project, evidence):
    project.write("tests/test_refunds.py", TESTS)
    project.write(".gitignore", "build/\n")
    project.commit()
    flow = Flow(project)
    flow.texts = TEXT | {"review": TEXT["review"] | {"evidence": (evidence,)}}
    flow.finish("idea", "prd", "techspec", "tasks", "execution")
    flow.write("review")
    return flow


def not_found(printed):
    return [
        each["message"].split()[2].rstrip(",")
        for each in printed["findings"]
        if each["rule"] == "evidence-not-found"
    ]


def status(flow):
    return flow.project.json("trace", "--name", flow.folder)["criteria"][0]["status"]


def test_only_what_is_not_there_is_reported(project):
    flow = reviewed(project, "\n".join(f"- **AC-01:** Met: {text}" for text in (*FOUND, *NOT_FOUND)))
    assert not_found(flow.on("artifact save", "review")) == list(NOT_FOUND.values())
    assert not_found(check(project)) == list(NOT_FOUND.values())


def test_a_test_that_does_not_exist_is_no_evidence(project):
    flow = reviewed(project, "- **AC-01:** Met: `tests/test_refunds.py::test_limit` passes.")
    assert status(flow) == "no_evidence"
    project.write("sdd.config.yaml", "rules: {evidence-not-found: off}\n")
    assert status(flow) == "evidenced"
    project.write("sdd.config.yaml", "")
    project.write("tests/test_refunds.py", TESTS + "def test_limit():\n    pass\n")
    assert status(flow) == "evidenced"
    assert not_found(check(project)) == []


@pytest.mark.parametrize("cited", ["tests/test_refunds.py", "test_credits_the_buyer"])
def test_a_closed_feature_answers_only_for_what_was_there_in_its_day(project, cited):
    flow = reviewed(project, f"- **AC-01:** Met: `{cited}` passes.\n- So does `test_invented`.")
    project.commit()
    (project.root / "tests/test_refunds.py").unlink()
    assert set(not_found(check(project))) == {cited, "test_invented"}
    flow.finish("memory")
    assert not_found(check(project)) == ["test_invented"]
    assert status(flow) == "evidenced"


def test_a_quick_change_is_not_finished_by_an_invented_test(project):
    flow = Flow(project, quick=True)
    flow.texts = {"tasks": QUICK | {"evidence": ("- **AC-01:** `pytest tests/test_receipt.py` passes.",)}}
    flow.write("tasks")
    flow.edit("04-tasks.md", "[ ]", "[x]")
    saved = flow.on("artifact save", "tasks")
    assert (not_found(saved), saved["next"]["action"]) == (["tests/test_receipt.py"], "evidence")
    project.write("tests/test_receipt.py", TESTS)
    assert flow.next()["action"] == "done"
