"""Which learnings could be a lesson for other features, and the part of each that makes its point."""

import re
from contextlib import suppress

from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.templates import OVERRIDES
from sdd.core.text import fold, words
from sdd.health.recurrence.wording import Gist, gist
from sdd.model.source import Source
from sdd.model.statement import Statement
from sdd.read.prose import plain, sentences

# Patterns, constraints and decisions share a pool: one feature's decision is the next one's pattern.
POOLS = {
    "finding": "finding",
    "risk": "risk",
    "goal": "goal",
    **dict.fromkeys(("pattern", "constraint", "decision"), "practice"),
}
_PLANNING = ("idea", "prd", "spec", "context", "techspec", "research", "tasks")
_READ_FROM = {
    "finding": ("review",),
    "risk": (*_PLANNING, "execution", "review", "memory"),
    "goal": ("idea", "prd"),
    "practice": (*_PLANNING, "review", "memory"),
}
_ROLES = ("", "locked", "prohibition")
# Sections that a kit's template gives every feature. What they hold describes that feature alone.
_BOILERPLATE = re.compile(
    r"assumptions|premissas|dependencies|dependencias|source code|project structure|structure decision"
    r"|complexity tracking|trust boundar|threat[ _](?:register|model|flags)|accepted risks"
    r"|anti-patterns found|hand-roll"
)
# A pointer to a document, a sign-off or a clean bill of health.
_NO_LESSON = re.compile(
    r"`[^`]{1,300}\.md[:\d-]{0,12}`(?: and `[^`]{1,300}`)?(?::| [—–-] | §)"
    r"|(?:verified|reviewed|expected|assets):"
    r"|(?:no|nenhum|sem) (?:(?:actionable|known|blocking|new|critical|open|other|further|security) ){0,3}"
    r"(?:findings?|issues?|achados?|problemas?)\b|none\b(?! of)|all (?:prior|reviewed) "
)
_ABOUT_ONE_FEATURE = re.compile(
    r"\b(?:(?:this|[nd]?est[ae]) (?:phase|feature|plan|task|epic|spec|document|session|fase|tarefa|fatia)"
    r"|(?:phases?|epics?|tasks?|plans?|fases?|us) ?\d|d-\d|0\d{3}-|needs clarification)"
    r"|\.\w{1,4}:\d|[✅❌]|\[todo|\?$|:$|^question:"
)
_VAGUE = gist(
    "follow existing established current standard project codebase code pattern convention best practices "
    "new changes keep seguir existentes padrão padrões convenções projeto código boas práticas manter"
) | gist("lack none found issues problems high medium low critical minor info warning alto médio baixo")
_LABELS = re.compile(
    r"(?:[\s:.—–-]*(?:[\[(][\w ,/-]{1,24}[\])]|(?:risk|risco|pitfall|pattern|finding|achado) ?\d*:"
    r"|(?:critical|high|medium|low|major|minor|alt[oa]|m[ée]di[oa]|baix[oa]):))*[\s:.—–]*",
    re.I,
)
_LEVEL = re.compile(r"(?:: | — )(?:high|medium|low|alt[oa]|m[ée]di[oa]|baix[oa])$", re.I)
_REMEDY = re.compile(r"[\s;,(—-]{1,4}(?:fix|corre[cç][aã]o|mitig\w{1,12})\b:? ?", re.I)
_UNMITIGATED = re.compile(r"(?:none|nothing|not yet|n/a|tbd|todo|nenhuma?|nada|a definir)\b|\W*$")
_NEGATED = re.compile(r"\b(?:no|not|without|sem|nao|nenhuma)$")
_TEMPLATE_FOLDERS = (
    ".specify/templates",
    ".kiro/settings/templates",
    OVERRIDES,
    "openspec/schemas",
)
_CODE = re.compile(r"`[^`]*`")
_PATH = re.compile(r"(?<!\S)`?[\w.-]++/[\w./:-]++`?|`[\w-]++\.\w{1,4}(?::\d+)?`")
_LOCAL_IDS = re.compile(
    r" \((?:(?:D|RF|FR|SC|AC|R|T)-?\d{1,4}[a-z]?(?:, |/)?){1,9}\)"
    r"| \[(?:VERIFIED|CITED|ASSUMED)[^\[\]]{0,400}\]"
)
POINT_TERMS = 6


def pool_of(learning: Statement, source: Source) -> str:
    """The pool in which a learning is compared; empty if it is no lesson."""
    kind = source.kind
    # What a final memory lists under "Lessons" is advice, not a fault that a review found.
    pool = "practice" if (learning.type, kind) == ("finding", "memory") else POOLS[learning.type]
    fits = kind in _READ_FROM[pool] and learning.role in _ROLES
    if not fits or _BOILERPLATE.search(fold(learning.section)):
        return ""
    if _NO_LESSON.match(fold(learning.text)):
        return ""
    if pool != "practice":
        # GSD's reports open and close with the same formulas, and list what a phase left out as its risks.
        formula = learning.guessed or (pool == "risk" and kind != "research")
        return "" if formula and source.kit.formulaic else pool
    only_a_title = learning.text == learning.section or len(words(_CODE.sub("", learning.text))) < 2
    is_requirement = learning.ref[:2] in ("FR", "RF", "NF", "RN")
    weighed_only = learning.type == "decision" and kind in ("research", "tasks")
    return "" if only_a_title or is_requirement or weighed_only else pool


def wording(learning: Statement) -> tuple[str, str]:
    """The statement without its ID and severity, and its mitigation or fix."""
    text, remedy = learning.text.removeprefix(learning.ref), learning.remedy
    if learning.type in ("risk", "finding"):
        cut = _REMEDY.search(text, 8)
        if cut and (cut[0].rstrip().endswith(":") or learning.type == "risk"):
            denied = _NEGATED.search(fold(text[: cut.start()]))
            rest = text[cut.end() :] if ":" in cut[0] else text[cut.start() :].lstrip(" ;,(—-")
            text, remedy = (
                text[: cut.start() - (len(denied[0]) if denied else 0)],
                remedy or ("" if denied else rest),
            )
    elif not learning.ref and len(learning.section.split()) < 5:
        text = text.removeprefix(f"{learning.section}: ")
    text = _LOCAL_IDS.sub("", text)
    label = _LABELS.match(text[:80])
    text = _LEVEL.sub("", text[label.end() if label else 0 :].rstrip(" ,;"))
    remedy = _LOCAL_IDS.sub("", remedy)
    return text, "" if _UNMITIGATED.match(fold(remedy)) else remedy


def point(text: str, place: Gist | None = None) -> Gist:
    """The gist of the opening sentences: enough of them to say something.

    A fault is the same wherever it is found, so given its `place`, those words and any path are left out.
    """
    ignored = place or frozenset()
    text = text if place is None else _PATH.sub(" ", text)
    found: Gist = frozenset()
    opening = ""
    for sentence in sentences(text):
        opening += f" {sentence}"
        if len(found := gist(opening, ignored)) >= POINT_TERMS:
            break
    return found if len(found - _VAGUE) > 1 else frozenset()


def shortenings(text: str) -> list[str]:
    """The ways to shorten a statement: without its end, or as one of the clauses that it lists."""
    cuts, at = [], 0
    for sentence in sentences(text):
        at = text.index(sentence, at) + len(sentence)
        cuts.append(at)
    cuts += [pause.start() for pause in re.finditer(r" — (?=including|applies|and )|; (?=[A-Z`])", text)]
    whole = (text[:cut] for cut in sorted(cuts) if text.count("`", 0, cut) % 2 == 0)
    clauses = [
        clause for clause in text.split("; ")[1:] if len(clause.split()) > 3 and clause.count("`") % 2 == 0
    ]
    return [opening for opening in (*whole, *clauses) if opening.count("(") == opening.count(")")] or [text]


def is_general(text: str) -> bool:
    return not _ABOUT_ONE_FEATURE.search(fold(text))


def template_lines(project: Project) -> set[str]:
    """The lines of the project's own document templates, as bare words."""
    lines = set()
    for folder in _TEMPLATE_FOLDERS:
        for path in (project.root / folder).rglob("*.md*"):
            with suppress(SddError):
                text = project.read(path.relative_to(project.root).as_posix())
                lines |= {" ".join(words(plain(line))) for line in text.split("\n")}
    return lines
