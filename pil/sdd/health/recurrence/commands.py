"""Commands that several features validate with."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sdd.health.recurrence.evidence import distrusted, in_features, sightings, written_down
from sdd.health.recurrence.model import Theme, keys_of
from sdd.index.index import Index
from sdd.model.statement import Statement

SHARE = 0.07  # in a long project, a command that two neighbouring features ran is no habit
_WRAPPER = re.compile(r"(?:[A-Z_]+=\S+ |(?:uv|poetry|pipenv) run |python3? -m |npx |bunx |(?:ba)?sh |\./)*+")
_WORD = re.compile(r"[a-z][\w:-]*")
_PROVES = re.compile(
    r"test|lint|check|verif|valid|build|clippy|mypy|rspec|phpunit|cov|audit|deny|\b(?:vet|tsc|tox|ci)\b"
)
_PROBES = re.compile(r"(?:test|\[+|!|grep|rg|ls|cat|echo|git|jq|sed|awk|find|wc|if|for|do|docker)(?: |$)")
_RUNS_A_FILE = ("node", "python", "python3", "bun", "deno")
_PLACEHOLDER = re.compile(r"<|\.\.\.|…|\$|\{|--(?:version|help)")


def themes(index: Index) -> list[Theme]:
    needed = max(index.project.config["promotion"]["min_features"], SHARE * len(index.features))
    uses: dict[str, list[tuple[str, Statement]]] = defaultdict(list)
    for learning in in_features(index, "command"):
        for name, typed in _steps(learning.text):
            uses[name].append((typed, learning))
    uses = {name: rows for name, rows in uses.items() if len(_features(index, rows)) >= needed}
    doubted = distrusted(index, [learning for rows in uses.values() for _, learning in rows])
    written = {
        name
        for learning in written_down(index)
        for text in (learning.text, *learning.text.split("`")[1::2])
        for name, _ in _steps(text)
    }
    found = []
    for name, rows in uses.items():
        rows = [row for row in rows if row[1].id not in doubted]
        if len(_features(index, rows)) >= needed:
            text = _usual_form(index, name, rows)
            rows.sort(key=lambda row: row[0] != text)
            evidence = sightings(index, (learning for _, learning in rows))
            found.append(
                Theme("command", text, evidence, keys_of("command", [name]), written=name in written)
            )
    return found


def _steps(line: str) -> Iterator[tuple[str, str]]:
    """Each check in a command line: its name, such as `pnpm test`, and the step as it was typed."""
    line = re.split(r" -[ce] ['\"]", line)[0]  # what follows is a program's text
    folder = ""
    for step in re.split(r" ?(?:&&|;|\|\|) ?", line):
        typed = re.split(r" (?:\||\d?>|</)", step)[0].strip()
        if typed.startswith("cd "):
            folder = f"{typed} && "
        elif _PROVES.search(name := _name(typed)) and not _PROBES.match(name):
            yield name, folder + typed


def _name(step: str) -> str:
    """The program and its subcommands, which stay the same while flags and paths vary."""
    wrapper = _WRAPPER.match(step)
    program, *rest = step[wrapper.end() if wrapper else 0 :].split() or [""]
    rest = rest[1:] if rest[:1] == ["run"] else rest
    if program in _RUNS_A_FILE and rest and not _WORD.fullmatch(rest[0]):
        return f"{program} {rest[0]}"
    if program in ("pytest", "mypy"):
        return program
    name = [program, *(rest[:1] if rest and _WORD.fullmatch(rest[0]) else [])]
    return " ".join([*name, "--check"] if "--check" in rest else name)


def _features(index: Index, rows: list[tuple[str, Statement]]) -> set[str]:
    return {index.source_of(learning).feature for _, learning in rows}


def _usual_form(index: Index, name: str, rows: list[tuple[str, Statement]]) -> str:
    """The full form that most features typed; if each typed its own, the words that they all begin with."""
    pairs = dict.fromkeys((typed, index.source_of(learning).feature) for typed, learning in rows)
    forms = Counter(typed for typed, _ in pairs if not _PLACEHOLDER.search(typed))
    most = max(forms.values(), default=0)
    if most > max(1, len(_features(index, rows)) / 4):
        # Prose shortens a command, so a longer form that is nearly as common is the real one.
        return max((form for form, count in forms.items() if count > max(1, 0.6 * most)), key=len)
    typed = rows[-1][0]
    last = name.split()[-1]
    return typed[: typed.rindex(f"{last} ") + len(last)] if f"{last} " in typed else typed
