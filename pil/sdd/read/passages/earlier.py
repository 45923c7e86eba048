"""Finding a passage by the text that an earlier release recorded of it, which cut sentences in other ways."""

import re

from sdd.core.text import words
from sdd.read.model.passage import Passage
from sdd.read.passages.outline import unmarked

_BETWEEN_CLAUSES = r"[.,:;?!][\"”]? | [—>*+-] |[|()→。：]"


def found_again(passages: list[Passage], recorded: str) -> Passage | None:
    """The passage that holds most of the text, if its file still has every clause of it word for word."""
    wanted = _clauses(unmarked(recorded))
    if recorded.endswith("…") and len(wanted) > 1:  # it was cut in its last clause
        wanted.pop()

    def held(text: str) -> int:
        return sum(map(len, set(_clauses(text)).intersection(wanted)))

    best = max(passages, key=lambda each: (held(each.text) + held(each.quote), each.is_statement))
    if not held(best.quote):
        return None
    near = {clause for each in passages if each.section == best.section for clause in _clauses(each.quote)}
    return best if near.issuperset(wanted) else None


def _clauses(text: str) -> list[str]:
    """Each as its bare words. A list's numbers and boxes are none."""
    said = (" ".join(words(clause)) for clause in re.split(_BETWEEN_CLAUSES, text.replace("[x]", "")))
    return [clause for clause in said if clause and not clause.isdigit()]
