"""`install`, `uninstall` and `doctor`."""

import sys
from dataclasses import asdict, replace

import click

from sdd.changes.proposals import Decision, Proposal, apply, propose, withdraw
from sdd.cli.approve import at_terminal, decider
from sdd.cli.proposals import describe, offer
from sdd.cli.shared import Run, command, say
from sdd.core.errors import FAILED, NEEDS_HUMAN
from sdd.core.knowledge.words import Words
from sdd.core.templates import render, words_for
from sdd.core.text import fold, one_line
from sdd.workflow.install.advice import advice, diagnose, level
from sdd.workflow.install.clients import CLIENTS, clients_named
from sdd.workflow.install.contents import shipped_skills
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
@click.option("--hooks/--no-hooks", default=None, help="Give rules and refusals during work. Default: on.")
@click.option("--mcp/--no-mcp", default=None, help="Register `sdd mcp` with the clients.")
def install(run: Run, clients: list[str], **options: bool | None) -> int:
    """Install or upgrade the skills, rules and hooks.

    At a terminal it asks first; elsewhere it prints a proposal and exits 3.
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
    shown_notes = render(run.project, "install/notes.md.j2", notes=rows)
    if proposal and at_terminal() and not run.json:
        say(summary + shown_notes)
        code = _ask(run, proposal)
    else:
        code = offer(run, proposal, notes=rows)
        if rows and not run.json:  # last, so that a long diff does not bury them
            say("\n" + shown_notes.rstrip())
    if kind == "install" and proposal and not run.json:
        say(words_for(run.project, "install")["adopt"])
    return code


def _ask(run: Run, proposal: Proposal) -> int:
    """Apply the proposal on a yes. Any answer but that or a wish to see the diff leaves it waiting."""
    words = words_for(run.project, "install")
    say(words["question"], end=" ")
    answer = fold(sys.stdin.readline()).strip()
    if answer in ("d", "diff"):
        say(describe(run, proposal, full=True)[1])
        return _ask(run, proposal)
    if answer not in Words("answers.approve"):
        say(words["left"].format(id=proposal.id))
        return NEEDS_HUMAN
    apply(run.project, proposal, Decision(decider(run, None), "terminal", ""))
    say(words["applied"])
    return 0


def _about(choice: Choice) -> dict[str, object]:
    skills = [skill.name for skill in shipped_skills(choice.companion)]
    clients = choice.chosen()
    return asdict(choice) | {
        "clients": [client.name for client in clients],
        "skills": skills,
        "hooks": choice.hooks and any(client.hooks for client in clients),
        "mcp": choice.mcp and any(client.mcp for client in clients),
    }


def _rows(run: Run, notes: list[Note]) -> list[dict[str, str]]:
    words = words_for(run.project, "install")["notes"]
    rows = []
    for note in notes:
        message = words[note.id].format(path=one_line(note.path), detail=note.detail)
        rows.append({"id": note.id, "level": level(note), "path": note.path, "message": message})
    return rows
