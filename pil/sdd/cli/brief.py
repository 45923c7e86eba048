"""`sdd brief` and `sdd show`."""

import click

from sdd.cli.shared import Run, command, terms_option, warn
from sdd.core.templates import render
from sdd.index.labels import label_of
from sdd.index.lookup import NOTHING_FOUND
from sdd.packs.brief import build_brief
from sdd.packs.model import Request
from sdd.packs.recipes import BRIEF
from sdd.packs.repeats import LAST_BRIEF, note_said


@command
@click.argument("task", nargs=-1)
@terms_option
@click.option(
    "--path", "paths", multiple=True, metavar="PATH", help="A file or folder to change. Repeatable."
)
@click.option("--base", default="", metavar="REF", help="Also go by what has changed since this commit.")
@click.option("--budget", type=int, metavar="TOKENS", help="The size limit, at least 500. Default: 6000.")
def brief(
    run: Run, task: tuple[str, ...], terms: str, paths: tuple[str, ...], base: str, budget: int | None
) -> None:
    """Print the rules and validation commands that apply to any task, each with its source."""
    files = list(dict.fromkeys(map(run.project.relative, paths)))
    request = Request(BRIEF, about=" ".join(task), terms=terms, paths=files, base=base, budget=budget)
    text, data, said = build_brief(run.index, request)
    note_said(run.project, LAST_BRIEF, said)
    run.event.update(tokens=data["budget"]["used"], results=len(data["quotes"]))
    warn(run.index.warnings)
    if not run.index.sources and not run.index.unreadable:
        warn([f"No documents were found. {NOTHING_FOUND}"])
    run.emit(data, text)


@command
@click.argument("refs", nargs=-1, required=True, metavar="REF...")
@click.option("--name", help="The feature whose ID, such as D-03, is meant.")
def show(run: Run, refs: tuple[str, ...], name: str | None) -> None:
    """Print a decision or a place in the documents as written, and the code that cites it.

    REF is "ADR-41", "ADR-41 D2", "D-03" with --name, PATH or PATH:LINE.
    """
    from sdd.index.code.citations import all_refs, citing
    from sdd.index.code.files import Files
    from sdd.packs.show import Opener

    opener = Opener(run.index, run.feature(name) if name else None)
    results = []
    excerpts = [opener.open(ref) for ref in refs]
    in_code = all_refs(Files(run.index)) if any(each.source.kind == "adr" for each in excerpts) else {}
    for ref, excerpt in zip(refs, excerpts, strict=True):
        code = citing(run.index, in_code, excerpt.source)
        successor = run.index.adrs.successor(excerpt.source.key)
        results.append(
            {
                "ref": ref,
                "path": excerpt.path,
                "line": excerpt.line,
                "end": excerpt.end,
                "authority": label_of(run.index, excerpt.source),
                "superseded_by": successor.key if successor else None,
                "text": excerpt.text,
                "cited_in": [{"path": path, "line": line} for path, line in code.items()],
            }
        )
    run.emit({"results": results}, render(run.project, "search/show.md.j2", results=results))
