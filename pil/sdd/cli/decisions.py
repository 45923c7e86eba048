"""`sdd decisions capture`, `sdd decisions coverage` and `sdd trace`."""

import click

from sdd.cli.shared import STDIN, Run, command, name_option, say
from sdd.cli.workflow import what_next
from sdd.core.errors import FAILED
from sdd.core.templates import render


@command
@name_option
@click.argument("file", required=False)
@click.option("--from-prd", metavar="PATH", help="Lock this PRD's requirements and decisions.")
@click.option("--from-adr", metavar="ADR", multiple=True, help="Lock an ADR, by path or number. Repeatable.")
@click.option("--refresh", is_flag=True, help="Add nothing; only bring <spec_lock> up to date.")
def capture(
    run: Run, name: str | None, file: str | None, from_prd: str | None, from_adr: list[str], refresh: bool
) -> int:
    """Write a feature's CONTEXT.md, or propose a change to it.

    FILE is YAML or JSON, inside the project; with no FILE and no other source,
    standard input is read.

    \b
      decisions:
        - {category: Layout, text: "Cards, not a list"}
        - {id: D-03, tag: superseded}
      references:
        - {path: docs/feed.md, description: Card fields, topic: Feed}
      code_context: {assets: [], patterns: [], integration_points: []}
      domain: By default, the goal in ROADMAP.md

    discretion, specifics, deferred and reviewed_todos are lists of text.
    """
    from sdd.checks.decisions.form import form_findings
    from sdd.cli.proposals import offer
    from sdd.read.model.finding import configured
    from sdd.workflow.capture import given, write

    index = run.open_index(rehash=True)
    feature = run.feature(name, planned=True)
    records = []
    if not (file or from_prd or from_adr or refresh):
        file = "-"
    if file:
        records.append(given.read_record(run.read(file), STDIN if file == "-" else file))
    if from_prd:
        records.append(given.from_prd(index, from_prd))
    records += [given.from_adr(index, feature, adr) for adr in from_adr]
    done = write.capture(index, feature, records)
    findings = configured(form_findings(index, feature, done.context), run.project.config)
    data = {
        "path": done.context.path,
        "created": done.created,
        "decisions": [{"id": d.id, "text": d.text, "tag": d.exempt} for d in done.context.decisions],
        "findings": [finding.as_json() for finding in findings],
    }
    run.event["stage"] = "discuss"
    if not done.created:
        return offer(run, done.proposal, **data)
    run.open_index()
    text = render(run.project, "decisions/captured.md.j2", **data) + what_next(run, run.feature(feature.path))
    run.emit({"proposal": None, **data}, text)
    return 0


@command
@name_option
def coverage(run: Run, name: str | None) -> int:
    """Check that the plan delivers every locked decision, and nothing deferred."""
    from sdd.checks import decisions

    feature = run.feature(name)
    result = decisions.coverage(run.index, feature)
    data = result.as_json()
    text = "" if run.json else render(run.project, "decisions/coverage.md.j2", **data)
    run.emit(data, text + what_next(run, feature) if result.passed else text)
    return 0 if result.passed else FAILED


@command
@name_option
@click.option("--base", metavar="REF", help="Add what changed since the work left REF, and what rests on it.")
def trace(run: Run, name: str | None, base: str | None) -> None:
    """Show each requirement's tasks and each criterion's evidence."""
    from sdd.checks.decisions.changed import changed_since
    from sdd.checks.decisions.gate import assess
    from sdd.checks.decisions.planning import Planning
    from sdd.checks.decisions.trace import Trace
    from sdd.core.git import fork_point

    feature = run.feature(name)
    planning = Planning(run.index, feature)
    matrix = Trace(planning)
    data: dict[str, object] = {
        "feature": feature.path,
        "name": feature.name,
        "requirements": matrix.requirements,
        "criteria": matrix.criteria,
        "decisions": assess(planning).decisions,
    }
    if base is not None:
        commit = fork_point(run.project.root, base)
        revisions = changed_since(run.index, feature, matrix.requirements + matrix.criteria, commit)
        data["changed"] = [revision.as_json() for revision in revisions]
    run.emit(data, "" if run.json else render(run.project, "decisions/trace.md.j2", **data, base=base))
    if step := what_next(run, feature):
        say(f"\n{step.rstrip()}")  # apart from the matrix, which people keep as a file
