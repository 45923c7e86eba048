"""`sdd recover`: a human's decision on a journal that this checkout did not write."""

from sdd.changes import journal
from sdd.changes.proposals import propose
from sdd.cli.proposals import offer
from sdd.cli.shared import Run, command, say
from sdd.core.templates import words_for


@command
def recover(run: Run) -> int:
    """Propose undoing an interrupted change whose journal came from elsewhere.

    The journal is set aside, whole. No other file changes until the proposal is approved.
    """
    project = run.project
    words = words_for(project, "changes")
    with project.lock():
        journal.recover(project)  # one of our own needs no decision
        if (edits := journal.undoing(project)) is None:
            return offer(run, None, kept=None)
        proposal = propose(project, "recover", words["undo"], edits)
        kept = journal.set_aside(project)
    say(words["set_aside"].format(path=kept))
    return offer(run, proposal, kept=kept)
