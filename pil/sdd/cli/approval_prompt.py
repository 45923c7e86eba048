"""Putting what waits to a human, one item at a time, and recording each answer."""

import sys
from typing import Any

from sdd.changes import proposals
from sdd.changes.ledger import Decision
from sdd.changes.proposals import Proposal
from sdd.cli.artifact import report
from sdd.cli.onward import Onward, finish_step
from sdd.cli.proposals import describe, screen
from sdd.cli.shared import Run, say
from sdd.core.errors import NEEDS_HUMAN
from sdd.core.knowledge.words import Words
from sdd.core.templates import words_for
from sdd.core.text import fold
from sdd.index.revisions import requirements_of
from sdd.packs.learnings.learn import learn
from sdd.workflow import approvals
from sdd.workflow.approvals import Checkpoint
from sdd.workflow.progress import progress
from sdd.workflow.saving import judge

Approvable = Proposal | Checkpoint
_YES, _REJECT = Words("answers.approve"), Words("answers.reject")


class ApprovalPrompt:
    """One person's run of decisions, and what is left waiting after it."""

    def __init__(self, run: Run, decision: Decision, *, full: bool = False) -> None:
        self.run, self.decision, self.full = run, decision, full
        self.words = words_for(run.project, "workflow")
        self.data: dict[str, Any] = {"decided": [], "waiting": [], "held": [], "next": None}
        self.text = ""
        self.exit_code = 0

    def ask(self, item: Approvable, *, yes: bool) -> None:
        if isinstance(item, Checkpoint):
            if self.data["decided"]:  # an earlier answer may have opened this stage, or changed its file
                index = self.run.open_index()
                item = approvals.checkpoint_of(index, self.run.feature(item.feature.path), item.step.stage)
            if not self._can_be_approved(item):
                return
        if yes:
            self.record(item, "approved")
            return
        if isinstance(item, Proposal):
            shown, text = describe(self.run, item, full=self.full)
        else:
            shown, text = self.describe(item)
        answer = self._answer(shown, text)
        if answer in _YES:
            self.record(item, "approved")
        elif answer in _REJECT:
            self.record(item, "rejected")
        else:
            self.data["waiting"].append(shown)
            self.exit_code = NEEDS_HUMAN

    def _can_be_approved(self, item: Checkpoint) -> bool:
        """If not, the human is told why."""
        if item.is_approved:
            self.show(self.words["already"].format(what=item.step.path) + "\n")
            return False
        verdict = judge(self.run.index, item.feature, item.step.stage)
        if verdict.exit_code:
            data, text = report(self.run, verdict, approving=True)
            self.refuse(item, text, verdict.exit_code, data["findings"])
        return not verdict.exit_code

    def _answer(self, shown: dict[str, Any], text: str) -> str:
        """Empty where there is no terminal to answer at."""
        if not at_terminal():
            self.show(text + screen(self.run, "changes/question.md.j2", **shown) + "\n")
            return ""
        say(text)
        say(f"{shown['question']} {self.words['answers']}", end=" ")
        return fold(sys.stdin.readline()).strip()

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

    def refuse(self, item: Approvable, message: str, exit_code: int, findings: list[Any]) -> None:
        self.data["held"].append(
            {"id": item.id, "files": item.files, "findings": findings, "message": message}
        )
        self.exit_code = max(self.exit_code, exit_code)
        self.show(message)

    def record(self, item: Approvable, outcome: str, reason: str = "") -> None:
        run, decision = self.run, self.decision
        if isinstance(item, Checkpoint):
            approvals.decide(run.project, item, outcome, decision, reason)
            index, feature = run.open_index(), run.feature(item.feature.path)
            learn(index, feature)
            self.data["next"] = progress(index, feature).as_json()
            run.event["stage"], kind, what = item.step.stage, "stage", item.step.path
        else:
            noted = item._replace(data=item.data | {"reason": reason}) if reason else item
            if outcome == "approved":
                proposals.apply(run.project, noted, decision)
            else:
                proposals.reject(run.project, noted, decision)
            run.event["proposal"], kind, what = item.id, item.kind, item.id
        decided = self.data["decided"]
        decided.append(
            {"id": item.id, "kind": kind, "outcome": outcome, "files": item.files, **decision._asdict()}
        )
        run.event.update({outcome: sum(row["outcome"] == outcome for row in decided), "via": decision.via})
        self.show(self.words[outcome].format(what=what) + "\n")

    def show(self, text: str) -> None:
        """At a terminal, each answer gets its reply before the next question."""
        if at_terminal() and not self.run.json:
            self.run.emit({}, text)
        else:
            self.text += text

    def finish(self, onward: Onward | None = None) -> int:
        if waiting := self.data["waiting"]:
            self.text += self.words["still_waiting"].format(count=len(waiting))
        elif self.data["next"]:
            return max(self.exit_code, finish_step(self.run, self.data, self.text, onward))
        self.run.emit(self.data, self.text)
        return self.exit_code


def at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())
