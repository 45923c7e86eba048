"""`install`, `uninstall` and `doctor`."""

from dataclasses import asdict, replace

import click

from sdd.changes.proposals import propose, withdraw
from sdd.cli.proposals import offer
from sdd.cli.shared import Run, command, say
from sdd.core.errors import FAILED
from sdd.core.templates import render, words_for
from sdd.core.text import one_line
from sdd.workflow.install.advice import advice, diagnose, level
from sdd.workflow.install.clients import CLIENTS, clients_named
from sdd.workflow.install.contents import skill_names
from sdd.workflow.install.plan import Note, Plan
from sdd.workflow.install.record import Choice, choose, load_record

client_option = click.option(
    "--client",
    "clients",
    multiple=True,
    metavar="CLIENT",
    callback=lambda _context, _option, typed: clients_named(typed),
    shell_complete=lambda _context, _option, typed: [name for name in CLIENTS if name.startswith(typed)],
    help=f"One of {', '.join(CLIENTS)}, or all. May be repeated.",
)


@command
@client_option
@click.option("--companion/--no-companion", default=None, help="One skill that serves another kit.")
@click.option("--hooks/--no-hooks", default=None, help="Run `sdd hook` from the clients (experimental).")
@click.option("--mcp/--no-mcp", default=None, help="Register `sdd mcp` with the clients.")
def install(run: Run, clients: list[str], **options: bool | None) -> int:
    """Propose installing or upgrading the skills and rules.

    Clients are detected unless named. Earlier choices are remembered, and edited files are kept.
    """
    record = load_record(run.project)
    choice = choose(run.project, record, clients, options)
    plan = Plan(run.project, record, choice)
    notes = [*plan.notes, *advice(run.project, choice, plan)]
    return _offer(run, "install", plan, notes, choice, upgrade=record is not None)


@command
@client_option
def uninstall(run: Run, clients: list[str]) -> int:
    """Propose removing what `install` added, or only what it added for some clients.

    Edited files are kept, and so are the project's documents.
    """
    record, rest = load_record(run.project), None
    if record and clients:
        rest = replace(record.choice, clients=[c for c in record.choice.clients if c not in clients])
    plan = Plan(run.project, record, rest)
    return _offer(run, "uninstall", plan, plan.notes, Choice(clients), upgrade=False)


@command
def doctor(run: Run) -> int:
    """Check that agents can find and run the installed skills."""
    choice, notes = diagnose(run.project)
    rows = _rows(run, notes)
    passed = all(row["level"] != "error" for row in rows)
    about = _about(choice or Choice())
    text = render(run.project, "install/doctor.md.j2", installed=bool(choice), notes=rows, **about)
    run.emit({"passed": passed, "installed": choice and asdict(choice), "notes": rows}, text)
    return 0 if passed else FAILED


def _offer(run: Run, kind: str, plan: Plan, notes: list[Note], choice: Choice, upgrade: bool) -> int:
    about = {"kind": kind, "upgrade": upgrade, "files": plan.by_effect, **_about(choice)}
    summary = render(run.project, "install/summary.md.j2", **about)
    proposal = propose(run.project, kind, summary.strip(), plan.edits)
    withdraw(run.project, ("install", "uninstall"), but=proposal)
    rows = _rows(run, notes)
    code = offer(run, proposal, notes=rows)
    if rows and not run.json:  # last, so that a long diff does not bury them
        say("\n" + render(run.project, "install/notes.md.j2", notes=rows).rstrip())
    return code


def _about(choice: Choice) -> dict[str, object]:
    names = [CLIENTS[client].name for client in choice.clients]
    return {**asdict(choice), "clients": names, "skills": skill_names(choice.companion)}


def _rows(run: Run, notes: list[Note]) -> list[dict[str, str]]:
    words = words_for(run.project, "install")["notes"]
    return [
        {
            "id": note.id,
            "level": level(note),
            "path": note.path,
            "message": words[note.id].format(path=one_line(note.path), detail=note.detail),
        }
        for note in notes
    ]
