"""`sdd context build`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import click

from sdd.cli.shared import Run, command, name_option, stage_option, terms_option, warn
from sdd.core.errors import NEEDS_HUMAN, SddError
from sdd.index.features.lookup import NOTHING_FOUND
from sdd.packs.repeats import note_said
from sdd.packs.stage.build import Pack, Request, build_pack
from sdd.packs.stage.store import save_pack


class Result(NamedTuple):
    data: dict[str, object]
    text: str
    exit_code: int = 0


only_new_option = click.option(
    "--only-new", is_flag=True, help="Leave out the lines that this feature's earlier packs have printed."
)


def pack_options(function: Callable[..., int]) -> Callable[..., int]:
    for flag, metavar, about in (
        ("--base", "REF", "Review: what to diff against. Default: the main branch."),
        ("--task", "ID", "Execution: a task's ID, number or path. Default: the next ready."),
        ("--about", "TEXT", "Words on the work, to sharpen the ranking."),
    ):
        function = click.option(flag, default="", metavar=metavar, help=about)(function)
    return terms_option(only_new_option(function))


def pack_event(pack: Pack) -> dict[str, object]:
    """What the metrics need to know of a pack."""
    return {
        "stage": pack.manifest["stage"],
        "tokens": pack.manifest["budget"]["used"],
        "considered": pack.manifest["considered"],
        "conflicts": [conflict["id"] for conflict in pack.manifest["conflicts"]],
        "confirmed": [each["id"] for each in pack.manifest["conflicts"] if each["certainty"] == "confirmed"],
    }


@command
@name_option
@stage_option()
@pack_options
@click.option(
    "--budget", type=int, metavar="TOKENS", help="The pack's size limit, at least 500. Default: 6000."
)
def build(run: Run, name: str | None, stage: str, **wishes: Any) -> int:
    """Print the few statements that bind one stage of a feature, each with its source."""
    try:
        feature = run.feature(name, planned=True)
    except SddError as error:
        if error.code in ("unknown_feature", "no_feature") and stage != "idea":
            error.hint += "\nFor work that has no folder yet, give a title as --name, with --stage idea."
        if stage != "idea" or error.code != "unknown_feature":  # an idea may come before its folder
            raise
        feature = None
    result = built(run, Request(stage, feature, name or "", **wishes))
    run.emit(result.data, result.text)
    return result.exit_code


def built(run: Run, request: Request) -> Result:
    pack = build_pack(run.index, request)
    pack_path, manifest_path = save_pack(run.project, pack)
    note_said(run.project, pack.path, pack.said)
    run.event |= pack_event(pack)
    warn(run.index.warnings)
    if not run.index.sources and not run.index.unreadable:
        warn([f"No documents were found. {NOTHING_FOUND}"])
    data: dict[str, object] = {
        "pack": pack_path,
        "manifest": manifest_path,
        "next_artifact": pack.manifest["next_artifact"],
        "checkpoint_required": pack.checkpoint_required,
    }
    if not pack_path:
        data["text"] = pack.text
    if request.only_new:
        data["text"] = pack.printed
    return Result(data, pack.printed, NEEDS_HUMAN if pack.checkpoint_required else 0)
