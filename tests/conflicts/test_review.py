"""A draft's statements beside the standing rules closest to them."""

import pytest

from sdd.core.schemas import validate

SPEC, ADR = "docs/baskets/03-techspec.md", "docs/adr/0001-web.md"
REVIEW = ("conflicts", "review", "--name", "baskets", "--stage", "techspec")
IN_PROCESS = "Each web node keeps the basket in a map inside its process."


def adr(project, path, title, decision, status="Accepted", more=""):
    project.write(path, f"# {title}\n\nStatus: {status}\n\n## Decision\n\n{decision}\n{more}")


def draft(project, *decisions):
    project.write(
        SPEC, "# Baskets\n\nStatus: draft\n\n## Decisions\n\n" + "".join(f"- {d}\n" for d in decisions)
    )


def pairs(project, *args):
    result = project.json(*REVIEW, *args)
    validate(result, "conflicts-review", "the review")
    return result["pairs"]


def paths(pair):
    return [rule["path"] for rule in pair["rules"]]


@pytest.fixture
def shop(project):
    adr(project, ADR, "Stateless web tier", "A web node holds no user state.")
    adr(project, "docs/adr/0002-mail.md", "Mail", "Receipts go out through one queue.")
    draft(project, IN_PROCESS, "Buttons are green.")
    return project


def test_each_statement_stands_beside_its_closest_rules(shop):
    close, alone = pairs(shop)
    assert close["statement"] == {"path": SPEC, "line": 7, "text": IN_PROCESS}
    assert close["rules"] == [
        {
            "path": ADR,
            "line": 7,
            "text": "Decision: A web node holds no user state.",
            "authority": "ADR, accepted",
        }
    ]
    assert alone["rules"] == []
    text = shop.run(*REVIEW, code=0).out
    assert (
        f"- (1) Decision: A web node holds no user state. [ADR, accepted] `{ADR}:7`" in text
        and "1 of 2" in text
    )


def test_a_rule_is_quoted_once_and_then_named_by_its_number(shop):
    draft(shop, IN_PROCESS, "A web node caches prices.")
    text = shop.run(*REVIEW, code=0).out
    assert text.count("holds no user state") == 1 and "- As above: (1)\n" in text


def test_a_pair_can_be_reported_by_its_places(shop):
    pair = pairs(shop)[0]
    places = [f"{side['path']}:{side['line']}" for side in (pair["statement"], pair["rules"][0])]
    shop.run("conflicts", "report", *places, "--why", "A map is state.", "--sure", code=0)
    findings = shop.json("check", code=1)["findings"]
    assert ("contradicts-adr", SPEC, 7) in [(each["rule"], each["path"], each["line"]) for each in findings]


def test_terms_reach_a_rule_in_other_words(shop):
    draft(shop, "Baskets sit in a local map.")
    assert paths(pairs(shop)[0]) == []
    assert paths(pairs(shop, "--terms", "stateless, user state, web node")[0]) == [ADR]


def test_with_terms_one_passing_word_is_not_enough(shop):
    adr(shop, "docs/adr/0003-maps.md", "Shops", "The shop finder draws a map.")
    assert "docs/adr/0003-maps.md" in paths(pairs(shop)[0])
    assert paths(pairs(shop, "--terms", "stateless, user state")[0]) == [ADR]


def test_an_option_stands_under_its_own_heading(shop):
    rejected = "\n## Alternatives\n\n- A basket map in the process.\n"
    adr(shop, ADR, "Stateless web tier", "A web node holds no user state.", more=rejected)
    [text] = [rule["text"] for rule in pairs(shop)[0]["rules"] if "basket" in rule["text"]]
    assert text.startswith("Alternatives: ")


def test_only_what_stands_is_a_rule(shop):
    adr(shop, "docs/adr/0003-old.md", "Old", "A web node has one process.", "Deprecated")
    shop.write(
        "docs/baskets/02-prd.md", "# Baskets\n\n## Requirements\n\n- RF-01: A basket outlives its process.\n"
    )
    shop.write("docs/baskets/04-tasks.md", "# Tasks\n\n- [ ] T001 Add the basket map to the web node\n")
    shop.write(
        "docs/maps/03-techspec.md", "# Maps\n\nStatus: draft\n\n## Decisions\n\n- One map a process.\n"
    )
    shop.write(
        "docs/vans/02-prd.md",
        "# Vans\n\nStatus: approved\n\n## Out of scope\n\n- A basket map for drivers.\n",
    )
    assert sorted(paths(pairs(shop)[0])) == [ADR, "docs/baskets/02-prd.md"]


def test_a_long_draft_shows_fewer_rules_each_and_says_so(project):
    for number in range(60):
        for part in "ab":
            filler = " ".join(f"w{number}{part}{each}" for each in range(50))
            adr(
                project,
                f"docs/adr/{number + 1}{ord(part)}-x.md",
                "X",
                f"Keep item{number} {filler}.",
            )
    draft(project, *(f"Paint item{number} box{number}." for number in range(60)))
    assert {len(pair["rules"]) for pair in pairs(project)} == {2}
    short, whole = project.run(*REVIEW).out, project.run(*REVIEW, "--all").out
    assert (short.count("[ADR"), whole.count("[ADR")) == (60, 120)
    assert "60 more" in short and "--all" not in whole


def test_a_draft_that_is_missing_or_says_nothing(shop):
    assert shop.json(*REVIEW[:-1], "tasks", code=2)["error"]["code"] == "no_artifact"
    shop.write("sdd.config.yaml", "language: pt-BR\n")
    draft(shop)
    assert "nada foi comparado" in shop.run(*REVIEW, code=0).out


@pytest.mark.parametrize(("stage", "points"), [("prd", True), ("techspec", True), ("execution", False)])
def test_saving_points_to_the_review(project, stage, points):
    project.write("specs/001-baskets/spec.md", "# Baskets\n\n## Requirements\n\n- FR-001: A basket lasts.\n")
    project.write("specs/001-baskets/plan.md", f"# Plan\n\n## Decisions\n\n- {IN_PROCESS}\n")
    project.write("specs/001-baskets/execution.md", "# Execution\n\nDone.\n")
    project.pack("baskets", stage)
    saved = project.run("artifact", "save", "--name", "baskets", "--stage", stage, code=0).out
    assert ("sdd conflicts review --name" in saved) == points
