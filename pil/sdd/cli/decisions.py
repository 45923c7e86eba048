"""`sdd decisions capture`, `sdd decisions coverage` and `sdd trace`."""

import click

from sdd.cli.shared import STDIN, Run, command, name_option
from sdd.core.errors import FAILED
from sdd.core.templates import render


@command
@name_option
@click.argument("file", required=False)
@click.option("--from-prd", metavar="PATH", help="Lock this PRD's requirements and decisions.")
@click.option("--from-adr", metavar="ADR", multiple=True, help="Lock an ADR, by path or number. Repeatable.")
@click.option("--refresh", is_flag=True, help="Add nothing; only bring <spec_lock> up to date.")
def capture(
    run: Run,
    name: str | None,
    file: str | None,
    from_prd: str | None,
    from_adr: tuple[str, ...],
    refresh: bool,
) -> int:
    """Write a feature's CONTEXT.md, or propose a change to it.

    FILE is YAML or JSON; with no FILE and no other source, standard input is read.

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
    from sdd.cli.proposals import offer
    from sdd.decisions.capture.express import from_adr as adr_record
    from sdd.decisions.capture.express import from_prd as prd_record
    from sdd.decisions.capture.input import read_record
    from sdd.decisions.capture.write import capture as write
    from sdd.decisions.form import form_findings
    from sdd.decisions.spec import spec_of
    from sdd.model.finding import configured

    index = run.open_index(rehash=True)
    feature = run.feature(name, planned=True)
    records = []
    if not (file or from_prd or from_adr or refresh):
        file = "-"
    if file:
        records.append(read_record(run.read(file), STDIN if file == "-" else file))
    records += [prd_record(index, from_prd)] if from_prd else []
    records += [adr_record(index, feature, adr) for adr in from_adr]
    done = write(index, feature, records)
    findings = configured(
        form_findings(index, feature, done.context, spec_of(index, feature)), run.project.config
    )
    data = {
        "path": done.path,
        "created": done.created,
        "decisions": [{"id": d.id, "text": d.text, "tag": d.exempt} for d in done.context.decisions],
        "findings": [finding.as_json() for finding in findings],
    }
    run.event |= {"feature": feature.path, "stage": "discuss"}
    if not done.created:
        return offer(run, done.proposal, **data)
    run.emit({"proposal": None, **data}, render(run.project, "decisions/captured.md.j2", **data))
    return 0


@command
@name_option
def coverage(run: Run, name: str | None) -> int:
    """Check that the plan delivers every locked decision, and nothing deferred."""
    from sdd import decisions

    result = decisions.coverage(run.index, run.feature(name))
    run.event["passed"] = result.passed
    data = result.as_json()
    run.emit(data, "" if run.json else render(run.project, "decisions/coverage.md.j2", **data))
    return 0 if result.passed else FAILED


@command
@name_option
def trace(run: Run, name: str | None) -> None:
    """Show each requirement's tasks and each criterion's evidence."""
    from sdd.decisions.gate import assess
    from sdd.decisions.planning import Planning
    from sdd.decisions.trace import Trace

    feature = run.feature(name)
    planning = Planning(run.index, feature)
    matrix = Trace(planning)
    data = {
        "feature": feature.path,
        "name": feature.name,
        "requirements": matrix.requirements,
        "criteria": matrix.criteria,
        "decisions": assess(planning).decisions,
    }
    run.emit(data, "" if run.json else render(run.project, "decisions/trace.md.j2", **data))
