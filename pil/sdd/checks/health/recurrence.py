"""Finding what recurs: statements that share rare stems, and commands that share a name."""

import math
import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from sdd.checks.health import themes
from sdd.checks.health.themes import Theme
from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.index import Index
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source
from sdd.read.text.terms import terms

Stems = frozenset[str]

FAULTS = ("finding", "risk")
PRACTICES = ("pattern", "constraint", "decision")  # one pool: one feature's decision is the next's pattern
MOST_STEMS = 24  # a statement makes its point early
# How alike two statements must be. Faults are few and freely worded; practices often meet by chance.
SAME_FAULT, SAME_PRACTICE = 0.42, 0.55
TWO_WORDS = 0.55  # two shared stems are often a subject alone, so they must make up this much
PROBES, NEIGHBOURS = 6, 20  # a statement is compared with so many groups under each of so many stems
# A stem that one source in 200 holds is as rare as any. Sources yet to be written are counted in, or a young
# project would take the words that recur for common ones.
_RAREST, _UNWRITTEN = math.log(200), 1000
_OWN_SECTIONS = Words("health.local_sections")
_WITHOUT = Words("health.without")
_NOTHING = Words("wording.nothing")
_UNDECIDED = Words("states.draft")


class Lesson(NamedTuple):
    statement: Passage
    source: Source
    text: str  # without its IDs, labels and remedy
    remedy: str
    stems: Stems


def recurring_lessons(index: Index) -> list[Theme]:
    """The most widespread first."""
    pools = _pools(index, *FAULTS, *PRACTICES, "goal")
    standing = [_lesson(index, statement) for statement in themes.written_down(index)] if pools else []
    # A fault that recurs in spite of a line in the rules is still news.
    promoted = [lesson for lesson in standing if lesson.source.kind == "promoted"]
    found = []
    for pool, lessons in pools.items():
        for group in _groups(index, pool, lessons + (promoted if pool in FAULTS else standing)):
            said = [lesson for lesson in group if not lesson.source.traits.holds_lessons]
            if len({lesson.source.feature for lesson in said}) >= _features_needed(index, pool, said):
                found.append(_theme(index, pool, said, group))
    return sorted(found, key=lambda theme: -len(theme.evidence))


def features_that_repeat(index: Index) -> set[str]:
    """The paths of the features whose review has a finding that an earlier feature's had too."""
    repeating = set()
    for group in _groups(index, "finding", _pools(index, "finding")["finding"]):
        repeating |= {lesson.source.feature for lesson in group} - {group[0].source.feature}
    return repeating


def _pools(index: Index, *types: str) -> dict[str, list[Lesson]]:
    """The lessons that are compared with each other, oldest feature first."""
    pools = defaultdict(list)
    for statement in themes.in_features(index, *types):
        pool = _pool(statement, index.sources[statement.path])
        if pool and len((lesson := _lesson(index, statement)).stems) > 1:
            pools[pool].append(lesson)
    return pools


def _pool(statement: Passage, source: Source) -> str:
    """Empty if a statement of this type, in this place, is no lesson."""
    is_local = statement.summary == statement.section or _OWN_SECTIONS.search(fold(statement.section))
    if is_local or statement.role not in ("", "locked", "prohibition"):
        return ""
    if statement.type == "risk":
        return "risk"
    if source.stage == "review":  # all else in a review is a verdict on one feature
        return "finding" if statement.type == "finding" else ""
    if statement.type == "goal":
        return "goal" if source.traits.opens_with == "goal" else ""
    is_designed = source.traits.describes_work and statement.type in PRACTICES
    return "practice" if is_designed or source.stage == "memory" else ""


def _lesson(index: Index, statement: Passage) -> Lesson:
    source = index.sources[statement.path]
    text, remedy = _split(statement)
    remedy = statement.remedy or remedy
    if _NOTHING.opens(fold(remedy)) or fold(remedy).strip(" .") in _UNDECIDED:
        remedy = ""
    stems = frozenset(terms(text, source.language)[:MOST_STEMS])
    if statement.type in FAULTS:  # a fault is the same wherever it is found
        where = " ".join([posixpath.basename(source.feature), *statement.paths, *_WITHOUT.phrases])
        stems = stems.difference(terms(where, source.language))
    return Lesson(statement, source, text, remedy, stems)


def _split(statement: Passage) -> tuple[str, str]:
    """Its text without IDs, labels and remedy, which the ledger hashes and so is frozen; and that remedy."""
    frozen = table("identity")["lessons"]
    text, remedy = statement.summary.removeprefix(statement.ref), ""
    if statement.type in FAULTS:
        label = re.compile(frozen["remedy"]).search(text, 8)
        if label and (label[0].rstrip().endswith(":") or statement.type == "risk"):
            denial = re.search(frozen["denial"], fold(text[: label.start()]))
            remedy = "" if denial else text[label.end() :]
            text = text[: label.start() - (len(denial[0]) if denial else 0)]
    elif not statement.ref and len(statement.section.split()) < 5:
        text = text.removeprefix(f"{statement.section}: ")
    text = re.sub(frozen["ids"], "", text)
    if labels := re.match(frozen["labels"], text[:80]):
        text = text[labels.end() :]
    return re.sub(frozen["level"], "", text.rstrip(" ,;")), remedy


def _groups(index: Index, pool: str, lessons: list[Lesson]) -> list[list[Lesson]]:
    """The lessons in groups. Each member is like the wording that its group formed around."""
    least = SAME_FAULT if pool in FAULTS else SAME_PRACTICE
    wordings = dict.fromkeys(lesson.stems for lesson in lessons)
    holders = Counter(chain.from_iterable(wordings))
    rarities = index.corpus().rarities(holders, _UNWRITTEN)
    weights = {stem: min(rarities.get(stem, _RAREST), _RAREST) ** 2 for stem in holders}
    centres_with: dict[str, list[Stems]] = defaultdict(list)
    centre_of: dict[Stems, Stems] = {}
    # A wording whose stems many others share is the best centre, so those come first.
    for stems in sorted(
        wordings, key=lambda stems: -sum(map(holders.__getitem__, stems)) / (len(stems) or 1)
    ):
        shared = [stem for stem in stems if holders[stem] > 1]
        probes = sorted(shared, key=lambda stem: (-weights[stem], stem))[:PROBES]
        near = dict.fromkeys(centre for stem in probes for centre in centres_with[stem][-NEIGHBOURS:])
        centre_of[stems] = next((each for each in near if likeness(stems, each, weights) >= least), stems)
        if centre_of[stems] is stems:
            for stem in shared:
                centres_with[stem].append(stems)
    groups = defaultdict(list)
    for lesson in lessons:
        groups[centre_of[lesson.stems]].append(lesson)
    return list(groups.values())


def likeness(one: Stems, other: Stems, weights: dict[str, float]) -> float:
    """The cosine of two sets of stems. One shared stem counts for nothing."""
    shared = one & other
    if len(shared) < 2:
        return 0.0
    both, first, second = (math.fsum(map(weights.__getitem__, stems)) for stems in (shared, one, other))
    cosine = both / math.sqrt(first * second)
    return cosine if len(shared) > 2 or cosine >= TWO_WORDS else 0.0


def _features_needed(index: Index, pool: str, group: list[Lesson]) -> float:
    if pool == "finding":
        return themes.features_needed(index, 0)
    is_deliberate = any(each.statement.type == "pattern" or each.source.stage == "memory" for each in group)
    return themes.features_needed(index, themes.ON_PURPOSE if is_deliberate else themes.IN_PASSING)


def _theme(index: Index, pool: str, said: list[Lesson], group: list[Lesson]) -> Theme:
    """`said` holds the features' lessons, and `group` also what project-wide documents say alike."""
    shortest = min(reversed(said), key=lambda lesson: len(lesson.text))
    remedies = (lesson.remedy for lesson in (shortest, *reversed(group)))
    type = Counter(lesson.statement.type for lesson in said).most_common(1)[0][0]
    if pool == "practice" and type not in PRACTICES:  # what a memory lists as a finding is advice
        type = "pattern"
    return Theme(
        type=type,
        text=shortest.text,
        evidence=themes.sightings(index, (lesson.statement for lesson in said)),
        keys=themes.keys_of(pool, (lesson.text for lesson in said)),
        detail=next(filter(None, remedies), ""),
        written=len(group) > len(said),
    )


def recurring_commands(index: Index) -> Iterator[Theme]:
    """The commands that several features validate with."""
    statements = defaultdict(list)
    forms: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for statement in themes.in_features(index, "command"):
        for name, typed, folder in _checks_in(statement.summary):
            statements[name].append(statement)
            forms[name][typed, folder] += 1
    written = {
        name
        for statement in themes.written_down(index)
        for text in (statement.summary, *statement.summary.split("`")[1::2])
        for name, _, _ in _checks_in(text)
    }
    for name, evidence in themes.widespread(index, statements).items():
        # The form typed most often; of several, one that says where it runs, and then the shortest.
        typed, folder = max(forms[name], key=lambda form: (forms[name][form], bool(form[1]), -len(form[0])))
        keys = themes.keys_of("command", [name])
        yield Theme("command", in_folder(typed, folder), evidence, keys, "", name in written, folder or None)


def in_folder(command: str, folder: str | None) -> str:
    return f"cd {shlex.quote(folder)} && {command}" if folder else command


def _checks_in(line: str) -> Iterator[tuple[str, str, str]]:
    """Each check in a command line: its name, its text, and the folder that a `cd` before it gives."""
    known, folder = table("commands"), ""
    line = re.split(r" -[ce] ['\"]", line)[0]  # what follows is a program's text
    for step in re.split(r" ?(?:&&|;|\|\|) ?", line):
        typed = re.split(r" (?:\||\d?>|</)", step)[0].strip()
        name = _name(typed)
        if typed.startswith("cd "):
            folder = posixpath.normpath(posixpath.join(folder, typed.removeprefix("cd ").strip("'\" ")))
        elif re.search(known["checks"], name) and name.split()[0] not in known["probes"]:
            is_in_project = folder[:1].isalnum() and ":" not in folder
            yield name, typed, folder if is_in_project else ""


def _name(step: str) -> str:
    """The program and its subcommand, without flags and paths. The ledger hashes it, so it is frozen."""
    frozen = table("identity")["commands"]
    program, *arguments = re.sub(frozen["wrappers"], "", step).split() or [""]
    if arguments[:1] == ["run"]:
        del arguments[0]
    if program in frozen["without_subcommands"] or not arguments:
        return program
    flag = " --check" if "--check" in arguments else ""
    if re.fullmatch(r"[a-z][\w:-]*", arguments[0]):
        return f"{program} {arguments[0]}{flag}"
    return f"{program} {arguments[0]}" if program in frozen["interpreters"] else program + flag
