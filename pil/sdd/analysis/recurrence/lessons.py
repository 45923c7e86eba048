"""Which learnings could be a lesson for other features, and the part of each that makes its point."""

import re
from contextlib import suppress

from sdd.analysis.recurrence.wording import Gist, gist
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.text import fold, words
from sdd.learnings.model import Learning
from sdd.learnings.prose import plain, sentences

# Patterns, constraints and decisions share a pool: one feature's decision is the next one's pattern.
POOLS = {
    "finding": "finding",
    "risk": "risk",
    "goal": "goal",
    **dict.fromkeys(("pattern", "constraint", "decision"), "practice"),
}
_READ_FROM = {
    "finding": ("review",),
    "risk": (
        "idea",
        "prd",
        "spec",
        "context",
        "techspec",
        "research",
        "tasks",
        "execution",
        "review",
        "memory",
    ),
    "goal": ("idea", "prd"),
    "practice": ("idea", "prd", "spec", "context", "techspec", "research", "tasks", "review", "memory"),
}
_ROLES = ("", "locked", "prohibition")
# Sections that a kit's template gives every feature. What they hold describes that feature alone.
_BOILERPLATE = re.compile(
    r"assumptions|premissas|dependenc|source code|project structure|structure decision|complexity tracking"
    r"|trust boundar|threat (?:register|model|flags)|accepted risks|anti-patterns found|codebase maps"
)
_ABOUT_ONE_FEATURE = re.compile(
    r"\b(?:(?:this|n?est[ae]|dest[ae]) (?:phase|feature|plan|task|epic|spec|document|fase|tarefa|fatia)"
    r"|(?:phases?|epics?|tasks?|plans?|fases?|us) ?\d|needs clarification)|\[todo|\?$|:$|^question:"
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
_UNMITIGATED = re.compile(r"(?:none|nothing|no\b|not\b|n/a|tbd|todo|nenhum|nada|sem\b|a definir|\W*$)")
_NEGATED = re.compile(r"\b(?:no|not|without|sem|nao|nenhuma)$")
_TEMPLATE_FOLDERS = (
    ".specify/templates",
    ".kiro/settings/templates",
    ".agents/sdd/templates",
    "openspec/schemas",
)
POINT_TERMS = 6


def pool_of(learning: Learning, kind: str) -> str:
    """The pool in which a learning from this kind of source is compared; empty if it is no lesson."""
    # What a final memory lists under "Lessons" is advice, not a fault that a review found.
    pool = "practice" if (learning.type, kind) == ("finding", "memory") else POOLS[learning.type]
    fits = kind in _READ_FROM[pool] and learning.role in _ROLES
    if not fits or _BOILERPLATE.search(fold(learning.section)):
        return ""
    return "" if pool == "practice" and learning.ref[:2] in ("FR", "RF", "NF", "RN") else pool


def wording(learning: Learning) -> tuple[str, str]:
    """The statement without its ID and severity, and its mitigation or fix."""
    text, remedy = learning.text.removeprefix(learning.ref), str(learning.extra.get("remedy", ""))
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
    label = _LABELS.match(text[:80])
    text = _LEVEL.sub("", text[label.end() if label else 0 :].rstrip(" ,;"))
    return text, "" if _UNMITIGATED.match(fold(remedy)) else remedy


def point(text: str, ignored: Gist) -> Gist:
    """The gist of the opening sentences: enough of them to say something."""
    found: Gist = frozenset()
    opening = ""
    for sentence in sentences(text):
        opening += f" {sentence}"
        if len(found := gist(opening, ignored)) >= POINT_TERMS:
            break
    return found if len(found - _VAGUE) > 1 else frozenset()


def openings(text: str) -> list[str]:
    """The ways to shorten a statement by cutting off its end, without those that speak of one feature."""
    cuts, at = [], 0
    for sentence in sentences(text):
        at = text.index(sentence, at) + len(sentence)
        cuts.append(at)
    cuts += [pause.start() for pause in re.finditer(r" — (?=including|applies|and )|; (?=[A-Z`])", text)]
    whole = (text[:cut] for cut in sorted(cuts) if text.count("`", 0, cut) % 2 == 0)
    return [opening for opening in whole if opening.count("(") <= opening.count(")")] or [text]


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
