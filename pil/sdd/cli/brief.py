"""`sdd brief` and `sdd show`."""

import click

from sdd.cli.shared import Run, command, terms_option, warn
from sdd.core.templates import render
from sdd.index.search.labels import label_of
from sdd.packs.brief import Task, build_brief
from sdd.packs.repeats import LAST_BRIEF, note_said, said_by


@command
@click.argument("task", nargs=-1)
@terms_option
@click.option(
    "--path", "paths", multiple=True, metavar="PATH", help="A file or folder to change. Repeatable."
)
@click.option("--base", default="", metavar="REF", help="Also go by what has changed since this commit.")
@click.option("--budget", type=int, metavar="TOKENS", help="The size limit, at least 500. Default: 1200.")
def brief(
    run: Run, task: tuple[str, ...], terms: str, paths: tuple[str, ...], base: str, budget: int | None
) -> None:
    """Print the rules and validation commands that apply to any task, each with its source."""
    files = list(dict.fromkeys(map(run.project.relative, paths)))
    page, data = build_brief(run.index, Task(" ".join(task), terms, files, base, budget))
    note_said(run.project, LAST_BRIEF, said_by(page.lines))
    run.event.update(tokens=data["budget"]["used"], results=len(data["quotes"]))
    warn(run.index.warnings)
    run.emit(data, page.text)


@command
@click.argument("refs", nargs=-1, required=True, metavar="REF...")
@click.option("--name", help="The feature whose ID, such as D-03, is meant.")
def show(run: Run, refs: tuple[str, ...], name: str | None) -> None:
    """Print a decision, a rule or a place in the documents as written, and the code that cites it.

    REF is "ADR-41", "ADR-41 D2", "D-03" with --name, any other ID that sdd printed, PATH or PATH:LINE.
    """
    from sdd.index.code.citations import all_refs, citing
    from sdd.index.code.files import Files
    from sdd.packs.show import excerpts

    index, feature = run.index, run.feature(name) if name else None
    found = [(ref, each, index.source_of(each)) for ref in refs for each in excerpts(index, ref, feature)]
    in_code = all_refs(Files(index)) if any(source.traits.is_record for _, _, source in found) else {}
    results = []
    for ref, excerpt, source in found:
        successor = index.adrs.successor(source.key)
        cited_in = [{"path": path, "line": line} for path, line in citing(index, in_code, source).items()]
        about = {"authority": label_of(index, source), "superseded_by": successor.key if successor else None}
        results.append({"ref": ref, **excerpt._asdict(), **about, "cited_in": cited_in})
    run.emit({"results": results}, render(run.project, "search/show.md.j2", results=results))
