"""What a review says: its remarks, whether each passes or fails its subject, and its verdict."""

from typing import NamedTuple

from sdd.core.knowledge.words import Phrase, plain
from sdd.read.context.blocks import heading_words
from sdd.read.model.document import Block
from sdd.read.model.ids import leading_id, plain_hyphens
from sdd.read.parsing import parse
from sdd.read.text.headings import Meaning, meaning_of

MAX_REMARK = 2000
_EVIDENCE = Phrase("{evidence_heading}")
_FINDINGS = Phrase("{findings_heading}")
_VERDICT_HEADING = Phrase("{verdict_heading}")
_UNPROVEN = Phrase(r"\[todo|{no_evidence}|{not} (?:{be} )?{tested}", r"(?:^|[:|—-] ?){pending} ?(?:$|[.,;|])")
_NOT_MET = Phrase(r"❌|✗|(?:^|[:|—-] ?){not_met} ?(?:$|[.,;:|(—-])")
_NOT_READY = Phrase(r"\W{0,8}{not_ready}")
# The word must stand as a mark, as in "(fixed)" or "Fixed in T-03", and not as in "a fixed delay".
_FIXED = Phrase(r"(?:^|[.:;,|(\[—-] ?){fixed}(?: ?(?:$|[.:;,|)\]—-])| {in} )")


class Remark(NamedTuple):
    """One statement of a review."""

    path: str
    line: int
    opening: str
    whole: str  # with what is nested under it or follows its heading

    @property
    def fails(self) -> bool:
        return bool(_NOT_MET.search(plain(self.whole)))

    @property
    def is_unproven(self) -> bool:
        return bool(_UNPROVEN.search(plain(self.whole)))


def read_review(path: str, text: str, *, evidence_only: bool) -> tuple[list[Remark], int]:
    """Its remarks, and the line on which it refuses the work; 0 if it does not.

    With `evidence_only`, the remarks are those under an Evidence heading; else all but findings.
    """
    review = parse(text, path=path)
    remarks = []
    for block, whole in zip(review.blocks, _whole_texts(review.blocks), strict=True):
        section = heading_words(block.section)
        wanted = _EVIDENCE.match(section) if evidence_only else not _FINDINGS.match(section)
        if wanted and block.kind != "code":
            remarks.append(Remark(path, block.line, plain_hyphens(block.text), whole))
    verdict = next((b for b in review.blocks if _VERDICT_HEADING.fullmatch(heading_words(b.section))), None)
    return remarks, verdict.line if verdict and _NOT_READY.match(plain(verdict.text)) else 0


def open_findings(text: str, path: str) -> list[str]:
    """The IDs of a review's findings that are neither ticked, struck out nor marked as fixed."""
    blocks = parse(text, path=path).blocks
    still_open = []
    for block, whole in zip(blocks, _whole_texts(blocks), strict=True):
        is_finding = meaning_of(block.section) == Meaning("finding")
        is_closed = block.checkbox == "x" or block.text.startswith("~~") or _FIXED.search(plain(whole))
        if is_finding and not is_closed:
            still_open.append(leading_id(block.text))
    return list(dict.fromkeys(filter(None, still_open)))


def _whole_texts(blocks: list[Block]) -> list[str]:
    """Each block's text, with what is nested under it or follows it as a heading."""
    texts = [block.text for block in blocks]
    heading = -1
    for at, block in enumerate(blocks):
        above = block.parent if block.parent >= 0 else heading
        if block.kind == "heading":
            heading = at
        elif above >= 0 and len(texts[above]) < MAX_REMARK:
            texts[above] += f": `{block.text}`" if block.kind == "code" else f": {block.text}"
    return texts
