"""Putting what waits to a human, one item at a time, and recording each answer."""

import sys
from typing import Any

from sdd.changes import proposals
from sdd.changes.ledger import Decision
from sdd.changes.proposals import Proposal
from sdd.cli.artifact import report
from sdd.cli.proposals import describe, screen
from sdd.cli.shared import Run, say
from sdd.cli.workflow import next_step
from sdd.core.errors import NEEDS_HUMAN
from sdd.core.templates import words_for
from sdd.core.text import fold
from sdd.graph.revisions import requirements_of
from sdd.learnings.learn import learn
from sdd.workflow import approvals
from sdd.workflow.approvals import Checkpoint
from sdd.workflow.progress import progress
from sdd.workflow.saving import judge

Item = Proposal | Checkpoint
_YES, _REJECT = ("y", "yes", "s", "sim"), ("r", "reject", "rejeitar")


class Sitting:
    """One person's run of decisions, and what is left waiting after it."""

    def __init__(self, run: Run, decision: Decision, *, full: bool = False) -> None:
        self.run, self.decision, self.full = run, decision, full
        self.words = words_for(run.project, "workflow")
        self.data: dict[str, Any] = {"decided": [], "waiting": [], "held": [], "next": None}
        self.text = ""
        self.exit_code = 0

    def consider(self, item: Item, *, yes: bool) -> None:
        run = self.run
        if isinstance(item, Checkpoint):
            if self.data["decided"]:  # an earlier answer may have opened this stage, or changed its file
                item = approvals.checkpoint_of(
                    run.open_index(), run.feature(item.feature.path), item.step.stage
                )
            if item.is_approved:
                self.tell(self.words["already"].format(what=item.step.path) + "\n")
                return
            if (verdict := judge(run.index, item.feature, item.step.stage)).exit_code:
                data, text = report(run, verdict, approving=True)
                self.hold(item, text, verdict.exit_code, data["findings"])
                return
        if yes:
            self.settle(item, "approved")
            return
        shown, text = (
            describe(run, item, full=self.full) if isinstance(item, Proposal) else self.describe(item)
        )
        answer = ""
        if at_terminal():
            say(text)
            say(f"{shown['question']} {self.words['answers']}", end=" ")
            answer = fold(sys.stdin.readline()).strip()
        else:
            self.tell(text + screen(run, "changes/question.md.j2", **shown) + "\n")
        if answer in _YES + _REJECT:
            self.settle(item, "approved" if answer in _YES else "rejected")
        else:
            self.data["waiting"].append(shown)
            self.exit_code = NEEDS_HUMAN

    def describe(self, item: Checkpoint) -> tuple[dict[str, Any], str]:
        project, step = self.run.project, item.step
        shown = {
            "id": item.id,
            "kind": "stage",
            "summary": f"{self.words['stages'][step.stage]}: {item.feature.name}",
            "files": item.files,
            "diff": approvals.since_approval(project, step) if step.void else "",
            "question": self.words["question"].format(path=step.path),
        }
        revisions = requirements_of(self.run.index, item.feature).revisions()
        changed = [each.as_json() for each in revisions if each.id in step.behind]
        lines = step.source.lines if step.source else 0
        return shown, screen(
            self.run, "workflow/checkpoint.md.j2", **shown, again=step.void, lines=lines, changed=changed
        )

    def hold(self, item: Item, message: str, exit_code: int, findings: list[Any]) -> None:
        self.data["held"].append(
            {"id": item.id, "files": item.files, "findings": findings, "message": message}
        )
        self.exit_code = max(self.exit_code, exit_code)
        self.tell(message)

    def settle(self, item: Item, outcome: str, reason: str = "") -> None:
        run, decision = self.run, self.decision
        if isinstance(item, Checkpoint):
            approvals.decide(run.project, item, outcome, decision, reason)
            index, feature = run.open_index(), run.feature(item.feature.path)
            learn(index, feature)
            self.data["next"] = progress(index, feature).as_json()
            run.event["stage"], kind, what = item.step.stage, "stage", item.step.path
        else:
            noted = item._replace(data=item.data | {"reason": reason}) if reason else item
            (proposals.apply if outcome == "approved" else proposals.reject)(run.project, noted, decision)
            run.event["proposal"], kind, what = item.id, item.kind, item.id
        decided = self.data["decided"]
        decided.append(
            {"id": item.id, "kind": kind, "outcome": outcome, "files": item.files, **decision._asdict()}
        )
        run.event.update({outcome: sum(row["outcome"] == outcome for row in decided), "via": decision.via})
        self.tell(self.words[outcome].format(what=what) + "\n")

    def tell(self, text: str) -> None:
        """At a terminal, each answer gets its reply before the next question."""
        if at_terminal() and not self.run.json:
            self.run.emit({}, text)
        else:
            self.text += text

    def close(self) -> int:
        if waiting := self.data["waiting"]:
            self.text += self.words["still_waiting"].format(count=len(waiting))
        elif self.data["next"]:
            self.text += next_step(self.run, self.data["next"])
        self.run.emit(self.data, self.text)
        return self.exit_code


def at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())
