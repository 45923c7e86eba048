"""`decisions capture`: the file that it writes, and the proposals that change it."""

import html
import json
import re
import shutil

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from documents import adr
from sdd.core.schemas import schema
from sdd.core.text import one_line
from sdd.read.context.decisions import Context
from sdd.read.parsing import parse
from sdd.workflow.capture.merge import raw_item

PHASE = ".planning/phases/03-post-feed"
CONTEXT = f"{PHASE}/03-CONTEXT.md"
RECORD = """\
decisions:
  - category: Layout
    text: Cartões, not a timeline
  - category: Loading
    text: Scroll as ADR-012 says
  - category: layout
    text: Each card shows an avatar
discretion:
  - Skeleton design
references:
  - path: docs\\empty.md
    description: Empty states
    topic: Design
code_context:
  assets:
    - "`src/Card.tsx` has variants"
specifics:
  - |
    "Calm, like a reading app":
      no badges | no counters
deferred:
  - Bookmarks — their own phase
reviewed_todos:
  - Rename the tabs
"""
SPEC = """\
# Phase 3: Post Feed - Specification

## Requirements

1. **Order**: The feed lists the newest posts of followed people first.
   - Acceptance: a new post is on top
2. **Paging**: The feed loads twenty posts at a time.

## Boundaries

**In scope:**
- Reading posts

**Out of scope:**
- Writing posts
"""


@pytest.fixture
def phase(project):
    (project.root / PHASE).mkdir(parents=True)
    project.write(
        ".planning/ROADMAP.md",
        """
        # Roadmap

        ### Phase 3: Post Feed
        **Goal**: People read the posts
        of those they follow.
        **Canonical refs:** `docs/feed.md`

        ### Phase 30: Other
        **Goal**: Something else. See `docs/empty.md`.
        """,
    )
    project.write("docs/feed.md", "# Feed\n")
    project.write("docs/empty.md", "# Empty\n")
    adr(project, "0012-scroll", "The feed scrolls without end.", title="12. Infinite scroll")
    return project


def as_text(record):
    return record if isinstance(record, str) else json.dumps(record)


def capture(project, record, *more, code=0):
    result = project.json("decisions", "capture", *more, stdin=as_text(record), code=code)
    if "error" not in result:
        jsonschema.validate(result, schema("decisions-capture"))
    return result


def change(project, record, *more):
    offer = project.approved("decisions", "capture", *more, stdin=as_text(record))
    jsonschema.validate(offer, schema("decisions-capture"))
    return project.read(CONTEXT)


def findings(project, path=CONTEXT):
    return [f["rule"] for f in project.run("check", "--json").json["findings"] if f["path"] == path]


def test_the_file_has_the_form_of_the_format(phase):
    assert capture(phase, RECORD)["path"] == CONTEXT
    text = phase.read(CONTEXT)
    assert re.match(r"# Phase 3: Post Feed - Context\n\n\*\*Gathered:\*\* \d{4}-\d\d-\d\d\n", text)
    assert re.findall(r"^<(\w+)>", text, re.M) == [
        *("domain", "decisions", "canonical_refs", "code_context", "specifics", "deferred")
    ]
    for part in (
        "**Status:** Ready for planning",
        "People read the posts of those they follow.",
        "### Layout\n- **D-01:** Cartões, not a timeline\n- **D-02:** Each card shows an avatar\n",
        "### Loading\n- **D-03:** Scroll as ADR-012 says\n\n### Claude's Discretion\n- Skeleton design\n",
        "### Design\n- `docs/empty.md` — Empty states\n",
        "- `docs/feed.md` — ",
        "- `docs/adr/0012-scroll.md` — 12. Infinite scroll\n",
        '- "Calm, like a reading app":\n    no badges | no counters\n',
        "### Reviewed Todos\n- Rename the tabs\n",
    ):
        assert part in text
    assert re.search(r"\n---\n\n\*Phase: 03-post-feed\*\n\*Context gathered: [\d-]{10}\*\n\Z", text)
    assert findings(phase) == []


def test_a_phase_that_is_only_in_the_roadmap_gets_its_folder(phase):
    assert capture(phase, "decisions: [Cards]", "--name", "31", code=2)["error"]["code"] == "unknown_feature"
    assert "has no folder yet" in phase.json("check", "--name", "30", code=2)["error"]["message"]
    path = capture(phase, "decisions: [Cards]", "--name", "30")["path"]
    assert path == ".planning/phases/30-other/30-CONTEXT.md"
    assert "Something else." in phase.read(path)


def test_a_feature_under_docs_takes_its_domain_from_the_prd(project):
    project.write("docs/feed/02-prd.md", "# PRD: Feed\n\n## Goals\n\n- People read what friends post.\n")
    assert capture(project, "decisions: [Cards]")["path"] == "docs/feed/CONTEXT.md"
    text = project.read("docs/feed/CONTEXT.md")
    assert "People read what friends post." in text
    assert "No external specs — requirements fully captured in decisions above" in text
    assert findings(project, "docs/feed/CONTEXT.md") == []


def test_a_spec_is_locked_and_a_stale_lock_can_be_refreshed(phase):
    phase.write(f"{PHASE}/03-UI-SPEC.md", SPEC)
    capture(phase, RECORD)
    assert "spec_lock" not in phase.read(CONTEXT)
    phase.write(f"{PHASE}/03-SPEC.md", SPEC)
    assert findings(phase) == ["context-spec-lock"]
    text = change(phase, "", "--refresh")
    assert text.index("</domain>") < text.index("**2 requirements are locked.**") < text.index("<decisions>")
    assert (
        "**In scope (from SPEC.md):**\n- Reading posts\n\n**Out of scope (from SPEC.md):**\n- Writing posts"
        in text
    )
    assert findings(phase) == []
    phase.write(f"{PHASE}/03-SPEC.md", SPEC.replace("\n## Bound", "3. **Empty**: It says so.\n\n## Bound"))
    assert findings(phase) == ["context-spec-lock"]
    assert "**3 requirements are locked.**" in change(phase, "", "--refresh")
    (phase.root / PHASE / "03-SPEC.md").unlink()
    assert "spec_lock" not in change(phase, "", "--refresh")


def test_a_change_is_a_proposal_and_ids_keep_their_numbers(phase):
    capture(phase, RECORD)
    first = re.sub(r"\d{4}-\d\d-\d\d", "2020-01-02", phase.read(CONTEXT)).replace(
        "</domain>", "A note.\n</domain>"
    )
    phase.write(CONTEXT, first)
    assert capture(phase, RECORD)["proposal"] is None
    decisions = [
        {"text": "Dates are relative", "category": "Time"},
        {"text": "Cards have no shadow", "category": "Layout"},
        {"text": "Each card shows an avatar"},
        {"id": "D-3", "tag": "superseded"},
        {"id": "D-01", "text": "Cards in one column"},
    ]
    text = change(phase, {"decisions": decisions, "deferred": ["Search"], "discretion": ["Icons"]})
    assert text == (
        first.replace("Cartões, not a timeline", "Cards in one column")
        .replace("an avatar\n", "an avatar\n- **D-05:** Cards have no shadow\n")
        .replace("**D-03:**", "**D-03 [superseded]:**")
        .replace("### Claude", "### Time\n- **D-04:** Dates are relative\n\n### Claude")
        .replace("Skeleton design\n", "Skeleton design\n- Icons\n")
        .replace("own phase\n", "own phase\n- Search\n")
    )
    assert "- **D-06:** Pull to refresh" in change(phase, "decisions: [Pull to refresh]")


def test_placeholders_give_way_to_entries(phase):
    (phase.root / ".planning/ROADMAP.md").unlink()
    capture(phase, "decisions: [Cards]")
    text = change(phase, RECORD)
    assert "None." not in text
    assert "No external specs" not in text
    assert "\n\n\n" not in text
    assert findings(phase) == []
    assert capture(phase, RECORD)["proposal"] is None


def test_a_file_in_another_form_keeps_its_form_and_encoding(phase):
    written = "# Fase 3\n\n## Decisões\n\n### D-07: Cartões\n\nSem sombra.\n\n## Riscos\n\n- Nenhum\n"
    phase.write(CONTEXT, written.replace("\n", "\r\n").encode("cp1252"))
    record = {"decisions": [{"id": "D-07", "text": "Cartões largos"}, "Paginação"], "deferred": ["Busca"]}
    phase.run("approve", capture(phase, record, code=3)["proposal"]["id"], "--yes", code=0)
    text = (phase.root / CONTEXT).read_bytes().decode("cp1252")
    assert "### D-07: Cartões largos\r\n\r\nSem sombra.\r\n" in text
    assert text.index("- **D-08:** Paginação\r\n") < text.index("## Riscos") < text.index("- Busca")


def test_express_from_a_prd(phase):
    long = "The feed keeps its place. " * 30 + "It never jumps."
    prd = f"# PRD: Feed\n\n## Requirements\n\n- **RF-01:** Newest first.\n- **RF-02:** {long}\n"
    phase.write("notes/feed.md", prd + "\n## Out of scope\n\n- Comments on posts\n")
    made = capture(phase, "", "--from-prd", "notes/feed.md")["decisions"]
    assert [d["text"] for d in made] == [
        f"RF-0{n}: {t} (`notes/feed.md`)" for n, t in ((1, "Newest first."), (2, long))
    ]
    assert "- Comments on posts" in phase.read(CONTEXT).partition("<deferred>")[2]
    assert "- `notes/feed.md` — PRD: Feed" in phase.read(CONTEXT)
    phase.write("notes/feed.md", prd.replace("Newest", "Oldest"))
    assert "- **D-01:** RF-01: Oldest first." in change(phase, "", "--from-prd", "notes/feed.md")


def test_express_from_adrs_takes_only_those_in_force(phase):
    adr(phase, "0013-cache", "Cache the feed.", "Proposed", title="Cache")
    phase.write("docs/adr/0002-pages.md", "# Pages\n\nStatus: Superseded by [12](0012-scroll.md)\n")
    assert "not accepted" in capture(phase, "", "--from-adr", "13", code=2)["error"]["message"]
    assert "0012-scroll.md" in capture(phase, "", "--from-adr", "ADR-0002", code=2)["error"]["hint"]
    assert capture(phase, "", "--from-adr", "99", code=2)["error"]["code"] == "unknown_adr"
    made = capture(phase, "", "--from-adr", "docs/adr/0012-scroll.md")["decisions"]
    assert [d["text"] for d in made] == ["The feed scrolls without end. (`docs/adr/0012-scroll.md`)"]
    assert findings(phase) == []


@pytest.mark.parametrize(
    "saved",
    [
        RECORD.replace("\n", "\r\n").encode("utf-8-sig"),
        RECORD.replace("\n", "\r\n").encode("utf-16"),
        RECORD.encode("cp1252") + b"\x1a",
        f"```yaml\n{RECORD}```\n".encode(),
        RECORD.replace("decisions:", "version: 1\nDecisions:")
        .replace("code_context", "Code context")
        .encode(),
        RECORD.replace("\n  - category", "\n\xa0\xa0-\xa0category").replace("text: ", "text:\xa0").encode(),
    ],
)
def test_input_reads_the_same_however_it_was_saved(phase, saved):
    capture(phase, RECORD)
    phase.write("record.yaml", saved)
    assert capture(phase, "", "record.yaml")["proposal"] is None


def test_yaml_keeps_the_words_that_it_would_convert(phase):
    made = capture(phase, "decisions:\n  - no\n  - 1.10\n  - Ratio: 3 to 1  # a remark\n")["decisions"]
    assert [decision["text"] for decision in made] == ["no", "1.10", "Ratio: 3 to 1"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("", "is empty"),
        ("just words", "must be object"),
        ("decisons: [Cards]", "the key 'decisons' is not known"),
        ("decisions: [Cards]\ndecisions: [Paging]", "the key 'decisions' appears twice"),
        ('{"decisions": ["a"], "decisions": ["b"]}', "appears twice"),
        ('{"decisions": [“Cards”]}', ":1: invalid JSON"),
        ("decisions:\n\t- Cards", ":2: invalid YAML"),
        ("decisions:\n  - Cards are #fff", "would drop '#fff'"),
        ("decisions:\n  - {text: Cards, not lists}", "the key 'not_lists' is not known"),
        ("decisions:\n  - txt: Cards\n    category: Layout", "decisions.0"),
        ("decisions:\n  - category: Layout", "it lacks the key 'text'"),
        ("decisions:\n  - {text: Cards, tag: maybe}", "decisions.0.tag"),
        ("decisions:\n  - {text: Cards, id: D-09}", "no decision D-09"),
        ("decisions:\n  - {text: Cards, category: Claude's Discretion}", "cannot be a category"),
        ("decisions: [Cards]\nreferences: [{path: docs/feed.md}]", "it lacks the key 'description'"),
        (
            "decisions: [Cards]\nreferences: [{path: docs/gone.md, description: x}]",
            "docs/gone.md does not exist",
        ),
        ("decisions: [Cards]\nreferences: [{path: ../x.md, description: x}]", "outside the project"),
        ("deferred: [Search]", "nothing to lock"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(phase, record, cause):
    before = phase.files()
    error = capture(phase, record, code=2)["error"]
    assert cause in error["message"]
    assert error["hint"]
    assert phase.files() == before


def test_an_override_that_loses_a_decision_is_refused(phase):
    phase.write(".agents/sdd/templates/decisions/context.md.j2", "# {{ name }}\n")
    assert capture(phase, RECORD, code=2)["error"]["code"] == "capture_mismatch"


def test_planning_packs_carry_what_was_captured(phase):
    phase.write(f"{PHASE}/03-SPEC.md", SPEC)
    capture(phase, RECORD + "domain: Cards with </domain> in them\n")
    change(
        phase, {"decisions": [{"id": "D-02", "tag": "superseded"}, "Keep </decisions> | {{ 7*7 }} as text"]}
    )
    for stage in ("techspec", "tasks"):
        pack = phase.pack("3", stage)[0]
        first = pack.partition("\n## Locked decisions")[2].partition("\n## ")[0]
        assert pack.index("D-01") < pack.index("reading app")
        assert "D-01" in first
        assert "{{ 7*7 }} as text" in first
        assert "shows an avatar" not in pack
        for carried in ("docs/empty.md", "2 requirements", "src/Card.tsx", "reading app", "Skeleton design"):
            assert carried in pack
        assert "Deferred Ideas: Bookmarks" in pack
        assert pack.count("Bookmarks") == 1


def test_a_pack_warns_of_missing_references(phase):
    phase.write(CONTEXT, "<decisions>\n- **D-01:** Cards in one column\n</decisions>\n")
    assert "no canonical references" in phase.pack("3", "tasks")[0]


def test_a_later_discussion_hears_of_what_was_deferred(phase):
    capture(phase, RECORD)
    (phase.root / ".planning/phases/04-bookmarks").mkdir()
    assert "Bookmarks — their own phase" in phase.pack("4", "discuss")[0]
    assert "Bookmarks — their own phase" in phase.pack("Bookmarks for posts", "idea")[0]


PIECES = st.sampled_from(
    [
        *(
            "<decisions>",
            "</decisions>",
            "</specifics>",
            "<deferred>",
            "<task>",
            "</b>",
            "<b>",
            "<!--",
            "-->",
        ),
        *(
            "|",
            "|---|",
            "{{ 7*7 }}",
            "{% endfor %}",
            "{#",
            "```",
            "~~~",
            "`",
            "**",
            "~~",
            "\\",
            "&amp;",
            "&lt",
        ),
        *(
            "# ",
            "- ",
            "1. ",
            "> ",
            "---",
            "===",
            "[x] ",
            "[deferred]",
            "(folded)",
            "[a]: b",
            "**D-01:**",
            "D-77:",
        ),
        *("\n", "\n\n", " ", "    ", "\t", "\u2028", "ação", "図書館", "cards", ":", "None", '"', "*", "_"),
    ]
)
TEXT = st.lists(PIECES, min_size=1, max_size=7).map(lambda pieces: "".join(pieces).strip()).filter(one_line)
TEXTS = st.lists(TEXT, min_size=1, max_size=3, unique_by=lambda text: one_line(text).rstrip("."))


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=TEXTS, second=TEXTS, notes=TEXTS, other=TEXT)
def test_capture_parse_and_check_round_trip(phase, first, second, notes, other):
    shutil.rmtree(phase.root / PHASE)
    (phase.root / PHASE).mkdir()
    record = {
        "domain": other,
        "decisions": [{"text": text, "category": f"Area {other}"} for text in first],
        "references": [{"path": "docs/feed.md", "description": other, "topic": other}],
        "code_context": {"patterns": notes},
        **dict.fromkeys(("discretion", "specifics", "deferred", "reviewed_todos"), notes),
    }
    capture(phase, record)
    assert capture(phase, record)["proposal"] is None
    text = change(phase, {"decisions": [f"Also {text}" for text in second]})
    context = Context(CONTEXT, parse(text))
    wanted = [one_line(text) for text in first] + [one_line(f"Also {text}") for text in second]
    assert [(d.id, d.text, d.exempt) for d in context.decisions] == [
        (f"D-{number:02}", text, "") for number, text in enumerate(wanted, 1)
    ]
    items = ("\n".join(line[2:] for line in raw_item(context, item)) for item in context.items("specifics"))
    assert list(map(html.unescape, items)) == notes
    assert findings(phase) == []


def test_one_change_needs_nothing_around_it(phase):
    capture(phase, "decisions: [Cards, Avatars]")
    change(phase, "{id: D-02, tag: superseded}")
    assert "**D-02 [superseded]:** Avatars" in phase.read(CONTEXT)


@pytest.mark.parametrize("name", ["feed-context.md", "CONTEXT-v2.md"])
def test_decisions_under_a_near_name_are_not_hidden_by_a_new_file(phase, name):
    phase.write(f"{PHASE}/{name}", "## Decisions\n\n- **D-01:** Cards\n")
    offer = capture(phase, "decisions: [A list]", "--name", "3", code=3)
    assert offer["path"] == f"{PHASE}/{name}"
    assert [(each["id"], each["text"]) for each in offer["decisions"]] == [
        ("D-01", "Cards"),
        ("D-02", "A list"),
    ]
    assert not (phase.root / CONTEXT).exists()


def test_a_context_that_the_gate_cannot_read_is_not_passed_over_unasked(phase):
    phase.write(f"{PHASE}/CONTEXT.txt", "D-01: Cards\n")
    capture(phase, "decisions: [A list]", "--name", "3", code=3)
    assert not (phase.root / CONTEXT).exists()


def test_nothing_is_copied_from_outside_the_project(phase, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "record.yaml"
    outside.write_text("decisions: [Cards]\n")
    (phase.root / "link.yaml").symlink_to(outside)
    for source in ([str(outside)], ["link.yaml"], ["--from-prd", str(outside)], ["--from-prd", "link.yaml"]):
        assert capture(phase, "", *source, code=2)["error"]["code"] == "outside_project"
