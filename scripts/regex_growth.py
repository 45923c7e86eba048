"""Times every regular expression of the engine on 1 MB lines that are built to make it backtrack.

    python scripts/regex_growth.py [FOLDER]

Many patterns are put together at run time, so the tests run first, with this file as a plugin that notes each
pattern and how it is called. FOLDER keeps those notes; if it has some, the tests are not run again.
Exits 1 if a pattern takes over 8 times as long on 1 MB as on 250 KB.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from re import _parser
from typing import Any

ROOT = Path(__file__).parent.parent
SOURCE = str(ROOT / "pil" / "sdd")
USERS_OWN = f"{SOURCE}/index/code/patterns.py"  # compiles a project's patterns, which run under a deadline
NOTES = "REGEX_NOTES"
MEGABYTE, CAP_SECONDS, NOISE_SECONDS = 1_000_000, 30, 0.3
TRIED_IN_FULL = 6  # of a pattern's attacks: those that were slowest on a short line
ALPHABET = "a A1-_./:*`\n[(<\"'|#,é\\"


class Noted:
    """Stands in for a compiled pattern."""

    def __init__(self, compiled: re.Pattern[str], place: str) -> None:
        self._compiled, self._place = compiled, place
        self._note("")

    def _note(self, method: str) -> None:
        with open(Path(os.environ[NOTES]) / f"{os.getpid()}.jsonl", "a") as file:
            print(json.dumps([self._compiled.pattern, self._compiled.flags, method, self._place]), file=file)

    def __getattr__(self, name: str) -> Any:
        if callable(value := getattr(self._compiled, name)):
            self._note(name)
        setattr(self, name, value)
        return value


def watch() -> None:
    compile_, known = re._compile, {}

    def watched(pattern: Any, flags: int) -> Any:
        caller = sys._getframe(2)
        if isinstance(pattern, Noted):
            return pattern
        if not caller.f_code.co_filename.startswith(SOURCE) or caller.f_code.co_filename == USERS_OWN:
            return compile_(pattern, flags)
        if (pattern, flags) not in known:
            place = f"{os.path.relpath(caller.f_code.co_filename, SOURCE)}:{caller.f_lineno}"
            known[pattern, flags] = Noted(compile_(pattern, flags), place)
        return known[pattern, flags]

    re._compile = watched


def letters(node: Any) -> list[str]:
    """A few characters that a one-character node matches."""
    one = re._compiler.compile(_parser.SubPattern(_parser.State(), [node]))
    listed = [chr(value) for kind, value in node[1] if kind.name == "LITERAL"] if node[0].name == "IN" else []
    return [char for char in dict.fromkeys([*ALPHABET, *listed]) if one.match(char)] or ["a"]


def parts_of(kind: str, value: Any) -> list[Any]:
    if kind == "BRANCH":
        return value[1]
    if kind == "ATOMIC_GROUP":
        return [value]
    return [value[-1]] if kind.endswith("REPEAT") or kind in ("SUBPATTERN", "ASSERT", "ASSERT_NOT") else []


def samples(nodes: Any, most: int) -> list[str]:
    """Short texts that match, each differing from the first in one choice."""
    choices = []
    for node in nodes:
        kind, value = node[0].name, node[1]
        if kind == "LITERAL":
            choices.append([chr(value)])
        elif kind in ("IN", "ANY", "NOT_LITERAL"):
            choices.append(letters(node))
        elif not kind.startswith("ASSERT"):
            inner = [text for part in parts_of(kind, value) for text in samples(part, most)] or [""]
            choices.append([text * value[0] for text in inner] if kind.endswith("REPEAT") else inner)
    first = [options[0] for options in choices]
    varied = (
        "".join([*first[:at], other, *first[at + 1 :]]) for at, each in enumerate(choices) for other in each
    )
    return list(dict.fromkeys(varied))[:most] or [""]


def attacks(nodes: Any, lead: str = "") -> Iterator[tuple[str, str]]:
    """An opening and a piece to repeat: inside each loop of the pattern, and of all that leads up to it."""
    for node in nodes:
        kind, value = node[0].name, node[1]
        for part in parts_of(kind, value):
            yield from attacks(part, lead)
            if kind.endswith("REPEAT") and value[1] > 1:
                for piece in filter(None, samples(part, 14)):
                    yield from ((lead, piece), ("", piece), ("", lead + piece), (lead, piece + lead))
        lead += samples([node], 1)[0]


class TooSlow(Exception):
    pass


def stop(*_: object) -> None:
    raise TooSlow


def seconds(call: Any, attack: tuple[str, str], size: int, cap: float) -> float:
    text = attack[0] + attack[1] * (size // len(attack[1])) + "\0!\0"
    started = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, cap)
    try:
        call(text)
    except TooSlow:
        return cap
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - started


def growth(call: Any, attack: tuple[str, str]) -> tuple[bool, float]:
    """Whether the time outgrows the line, and the time on 1 MB. A suspect is judged on its best of three."""
    quarter = whole = float(CAP_SECONDS)
    for _ in range(3):
        quarter = min(quarter, seconds(call, attack, MEGABYTE // 4, CAP_SECONDS / 4))
        if quarter < CAP_SECONDS / 4:
            whole = min(whole, seconds(call, attack, MEGABYTE, CAP_SECONDS))
        if whole < CAP_SECONDS and whole <= max(8 * quarter, NOISE_SECONDS):
            return False, whole
    return True, whole


def noted(folder: Path) -> dict[tuple[str, int], tuple[str, set[str]]]:
    if not any(folder.glob("*.jsonl")):
        environment = os.environ | {NOTES: str(folder), "PYTHONPATH": str(ROOT / "scripts")}
        command = [sys.executable, "-m", "pytest", "-q", "-n", "auto", "-p", Path(__file__).stem]
        subprocess.run(command, cwd=ROOT, env=environment, check=True)
    found: dict[tuple[str, int], tuple[str, set[str]]] = {}
    for file in sorted(folder.glob("*.jsonl")):
        for pattern, flags, method, place in map(json.loads, file.read_text().splitlines()):
            found.setdefault((pattern, flags), (place, set()))[1].update(filter(None, [method]))
    return found


def main(folder: Path) -> int:
    signal.signal(signal.SIGVTALRM, stop)
    patterns, results = noted(folder), []
    for (pattern, flags), (place, methods) in patterns.items():
        # A pattern that the tests never call is held to the hardest use, a search.
        anchored = methods and methods <= {"match", "fullmatch"}
        call = getattr(re.compile(pattern, flags), min(methods) if anchored else "findall")
        tried = {
            attack: seconds(call, attack, 10_000, 0.5) for attack in attacks(_parser.parse(pattern, flags))
        }
        for attack in sorted(tried, key=tried.__getitem__)[::-1][:TRIED_IN_FULL]:
            grows, whole = growth(call, attack)
            results.append((grows, whole, place, attack, pattern))
            if grows:
                break
    results.sort(reverse=True)
    failed = sum(row[0] for row in results)
    for grows, whole, place, attack, pattern in results[: failed + 10]:
        print(f"{'NOT LINEAR' if grows else 'linear':10} {whole:5.1f} s  {place}  {attack}  {pattern[:60]!r}")
    print(f"{len(patterns)} patterns, {failed} not linear")
    return 1 if failed else 0


if __name__ == "__main__":
    kept = Path(sys.argv[1] if sys.argv[1:] else tempfile.mkdtemp()).resolve()
    kept.mkdir(exist_ok=True)
    sys.exit(main(kept))
elif NOTES in os.environ:
    watch()
