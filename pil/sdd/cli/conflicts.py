"""`sdd conflicts list`, `review`, `report` and `resolve`."""

import click

from sdd.cli.shared import Run, command, name_option, only_option, stage_option, terms_option
from sdd.core.templates import render
from sdd.index.conflicts import all_conflicts
from sdd.packs.stage.store import shown_conflicts
from sdd.read.model.stages import STAGES

SHOWN_POSSIBLE = 20
REVIEW_TOKENS = 6000


@command
@only_option
@click.option("--confirmed", is_flag=True, help="Leave out the possible ones.")
@click.option("--all", "everything", is_flag=True, help=f"Print more than {SHOWN_POSSIBLE} possible ones.")
def list_(run: Run, name: str | None, confirmed: bool, everything: bool) -> None:
    """List statements that contradict each other, and which one holds."""
    conflicts = all_conflicts(run.index, confirmed_only=confirmed)
    if name is not None:
        feature = run.feature(name)
        paths, in_packs = {source.path for source in feature.sources}, shown_conflicts(run.project, feature)
        conflicts = [
            conflict
            for conflict in conflicts
            if conflict.id in in_packs or any(side.path in paths for side in conflict.sides + conflict.copies)
        ]
    sure = sum(conflict.certainty == "confirmed" for conflict in conflicts)
    counts = {
        "confirmed": sure,
        "possible": len(conflicts) - sure,
        "blocking": sum(conflict.blocking for conflict in conflicts),
    }
    shown = conflicts if everything else conflicts[: sure + SHOWN_POSSIBLE]
    hidden = len(conflicts) - len(shown)
    text = render(run.project, "conflicts/list.md.j2", conflicts=shown, counts=counts, hidden=hidden)
    run.emit({"conflicts": [conflict.as_json() for conflict in conflicts]}, text)


@command
@name_option
@stage_option()
@terms_option
@click.option(
    "--all", "everything", is_flag=True, help="Print up to five rules each, however long the draft."
)
def review(run: Run, name: str | None, stage: str, terms: str, everything: bool) -> None:
    """Set each decision, requirement and task of a draft beside the standing rules closest to it."""
    from sdd.index.features.steps import steps
    from sdd.packs.closest import fitted
    from sdd.packs.closest import review as reviewed
    from sdd.workflow.stages.saving import require_artifact

    feature = run.feature(name)
    step = steps(run.index, feature)[stage]
    step.source = step.source or run.index.sources.get(step.path)  # some kits keep two stages in one file
    require_artifact(run.index, feature, step)
    drafts = {step.path, *(each.path for each in feature.of_stage(stage) if each.kind == STAGES[stage].kind)}
    pairs = list(reviewed(run.index, feature, stage, sorted(drafts), terms))
    shown = pairs if everything else fitted(pairs, REVIEW_TOKENS)
    run.event["stage"] = stage
    text = render(
        run.project,
        "conflicts/review.md.j2",
        path=step.path,
        pairs=shown,
        hidden=sum(len(pair.rules) for pair in pairs) - sum(len(pair.rules) for pair in shown),
    )
    run.emit({"feature": feature.path, "stage": stage, "pairs": [pair.as_json() for pair in pairs]}, text)


@command
@click.argument("first", metavar="PATH:LINE")
@click.argument("second", metavar="PATH:LINE")
@click.option("--why", required=True, metavar="TEXT", help="Why both cannot hold.")
@click.option("--sure", is_flag=True, help="You read both sides: count it as confirmed, not as possible.")
def report(run: Run, first: str, second: str, why: str, sure: bool) -> None:
    """Raise a conflict that the rules missed, for a human to rule on."""
    from sdd.workflow import rulings

    conflict = rulings.report(run.open_index(rehash=True), first, second, why, sure)
    run.emit(
        {"conflict": conflict.as_json()}, render(run.project, "conflicts/report.md.j2", conflict=conflict)
    )


@command
@click.argument("conflict", metavar="ID")
@click.option("--winner", metavar="PATH", help="The file whose statement holds.")
@click.option("--no-conflict", is_flag=True, help="Both statements hold.")
@click.option("--why", default="", metavar="TEXT", help="The reason, kept with the ruling.")
def resolve(run: Run, conflict: str, winner: str | None, no_conflict: bool, why: str) -> int:
    """Propose a human's ruling on a conflict."""
    from sdd.cli.proposals import offer
    from sdd.workflow.rulings import propose_ruling

    if no_conflict == (winner is not None):
        raise click.UsageError("Give either --winner PATH or --no-conflict.", click.get_current_context())
    return offer(run, propose_ruling(run.open_index(rehash=True), conflict, winner, why))
