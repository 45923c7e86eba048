import re

import pytest

NOTE = "memory/sessions/billing.md"


@pytest.fixture
def billing(project):
    project.write("src/tax.py", "RATE = 1\n")
    project.write("src/fees.py", "FEE = 'flat'\n")
    project.write(
        NOTE, "# Billing\n\n## Decisions\n\n- Invoice tax is rounded in `src/tax.py` and `src/fees.py`.\n"
    )
    project.commit()
    return project


def outdated(project):
    return [f for f in project.json("memory", "status")["findings"] if f["rule"] == "memory-outdated"]


def test_a_renamed_file_marks_the_statement_until_it_is_corrected(billing):
    assert outdated(billing) == []
    billing.git("mv", "src/tax.py", "src/vat.py")
    billing.commit()
    (finding,) = outdated(billing)
    assert (finding["line"], "src/tax.py -> src/vat.py" in finding["message"]) == (5, True)
    billing.write(NOTE, billing.read(NOTE).replace("tax.py", "vat.py"))
    assert outdated(billing) == []


def test_a_human_confirms_it_until_another_file_goes(billing):
    billing.git("rm", "-q", "src/tax.py")
    billing.commit()
    id = re.search(r"confirm (\S+)`", outdated(billing)[0]["fix"])[1]
    billing.run("reject", billing.json("memory", "confirm", id, code=3)["proposal"]["id"], code=0)
    assert outdated(billing)
    assert "Invoice tax is rounded" in billing.approved("memory", "confirm", id)["proposal"]["summary"]
    assert outdated(billing) == [] and billing.json("memory", "confirm", id)["proposal"] is None
    billing.git("rm", "-q", "src/fees.py")
    billing.commit()
    assert outdated(billing)


@pytest.mark.parametrize(
    "statement",
    ["We removed `src/tax.py` to round in one place.", "Invoice tax will be rounded in `src/planned.py`."],
)
def test_a_report_of_the_removal_or_a_file_that_never_was_is_not_outdated(billing, statement):
    billing.git("rm", "-q", "src/tax.py")
    billing.write(NOTE, f"# Billing\n\n## Decisions\n\n- {statement}\n")
    billing.commit()
    assert outdated(billing) == []


def test_an_unknown_id_is_refused(billing):
    assert billing.json("memory", "confirm", "L-0", code=2)["error"]["code"] == "unknown_learning"


def test_a_pack_does_not_state_it_as_fact(billing):
    def quoted():
        text, _ = billing.pack("Invoice tax", "idea", "--about", "round the invoice tax")
        return next(line for line in text.split("\n") if "Invoice tax is rounded" in line)

    as_fact = quoted()
    billing.git("mv", "src/tax.py", "src/vat.py")
    billing.commit()
    assert "src/vat.py" in quoted() and "src/vat.py" not in as_fact
