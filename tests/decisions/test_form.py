"""What `check` says of a CONTEXT.md."""

import pytest

from decisions.findings import found

CLEAN = """\
# Feed - Context

**Gathered:** 2025-03-04
**Status:** Ready for planning

<canonical_refs>
- `docs/adr/0012-scroll.md:3` — Scrolling; not `the/old/pager.md`
- [Guide](../guide.md#cards) - Cards
</canonical_refs>

<spec_lock>
**1 requirement is locked.** See `feed-SPEC.md`.
</spec_lock>

<decisions>
- **D-01:** Scroll as in ADR-12
</decisions>

---

*Phase: feed*
*Context gathered: 2025-03-04*
"""
REFS = CLEAN[CLEAN.index("<canonical_refs>") : CLEAN.index("<spec_lock>")]


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("", "", []),
        (REFS, "", ["context-adr-unlisted", "context-refs-missing"]),
        (
            REFS,
            "<canonical_refs>\n## References\n</canonical_refs>\n",
            ["context-adr-unlisted", "context-refs-missing"],
        ),
        ("../guide.md", "../gone.md", ["context-ref-broken"]),
        ("[Guide](../guide.md#cards)", "docs/gone.md", ["context-ref-broken"]),
        ("[Guide](../guide.md#cards)", "`../../../outside.md`", ["context-ref-broken"]),
        ("[Guide](../guide.md#cards)", "`docs\\guide.md`, `docs/adr/*.md`, https://example.com/a.md", []),
        ("ADR-12", "ADR-0019", ["context-adr-unlisted"]),
        ("**1 req", "**4 req", ["context-spec-lock"]),
        ("spec_lock>", "specifics>", ["context-spec-lock"]),
        ("</decisions>", "- D-1: Again\n</decisions>", ["decision-duplicate"]),
        ("Scroll as in ADR-12", "The feed lists newest posts first", ["context-repeats-spec"]),
        ("Ready for planning", "Done", ["context-header"]),
        ("**Gathered:** 2025-03-04", "", ["context-header"]),
        ("# Feed", "---\nowner: me\n---\n# Feed", ["context-header"]),
        ("*Phase: feed*", "*Phase: search*", ["context-footer"]),
        ("*Context gathered: 2025-03-04*", "", ["context-footer"]),
    ],
)
def test_each_fault_of_form_has_its_rule(project, old, new, rules):
    project.write("docs/adr/0012-scroll.md", "# Scroll\n\nStatus: Accepted\n")
    project.write("docs/guide.md", "# Guide\n")
    project.write(
        "docs/feed/feed-SPEC.md", "# Spec\n\n## Requirements\n\n- The feed lists the newest posts first.\n"
    )
    project.write("docs/feed/CONTEXT.md", CLEAN.replace(old, new))
    assert sorted(finding["rule"] for finding in found(project)) == rules


def test_another_kits_finished_phases_are_history(project):
    for phase in ("01-old", "02-new"):
        folder = f".planning/phases/{phase}/{phase[:2]}"
        project.write(f"{folder}-CONTEXT.md", "<decisions>\n- **D-01:** Cards\n</decisions>\n")
        project.write(f"{folder}-01-PLAN.md", "<task>Draw it</task>\n")
    project.write(".planning/phases/01-old/01-01-SUMMARY.md", "# Summary\n")
    everything = found(project)
    assert all("02-new" in finding["path"] for finding in everything)
    assert [f["rule"] for f in everything if f["severity"] == "error"] == ["decision-uncovered"]
    assert ("decision-uncovered", "warning") in {
        (f["rule"], f["severity"]) for f in found(project, "--name", "1")
    }
    project.run("decisions", "coverage", "--name", "1", code=1)
