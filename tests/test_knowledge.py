"""Languages and kits are data: the code holds none of their words, and a file alone adds one."""

import ast
import re
import shutil

import pytest

from conftest import REPO
from sdd.core.knowledge import tables
from sdd.core.text import fold
from sdd.read.model.kits import KITS

ENGINE = REPO / "pil/sdd"


def strings_in_code():
    """Every string constant but the docstrings, with its place."""
    for file in sorted(ENGINE.rglob("*.py")):
        nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in docstrings:
                yield f"{file.relative_to(ENGINE)}:{node.lineno}", node.value


def words_of(value):
    if isinstance(value, dict):
        return set().union(*map(words_of, value.values()))
    return set(re.findall(r"[^\W\d_]{4,}", fold(str(value))))


def holding(words):
    return [(place, word) for place, text in strings_in_code() for word in words_of(text) & words]


def test_no_word_of_another_language_is_in_the_code():
    languages = dict(tables("languages"))
    manual = [path.read_text("utf-8") for path in ENGINE.rglob("*.py")]
    prose = re.findall(r'""".*?"""|# .*', "\n".join(manual).replace("\n    ", " "))
    english = words_of(languages.pop("en")) | words_of(" ".join(prose))
    foreign = words_of(languages) - english
    assert {"decisao", "entscheidung"} <= foreign
    assert holding(foreign) == []


def test_no_kit_is_named_in_the_code():
    # A kit whose name is a plain word, such as "tasks", is known by its folder.
    names = {kit.home for kit in KITS.values() if kit.home} | {kit.title.lower() for kit in KITS.values()}
    names -= {"sdd"}
    assert {"gsd", ".planning", "openspec"} <= names
    named = re.compile("|".join(rf"(?<![\w.]){re.escape(name)}(?!\w)" for name in names))
    found = [
        (place, text) for place, text in strings_in_code() if named.search(text.lower().replace("\\.", "."))
    ]
    assert found == []


@pytest.fixture
def engine(tmp_path):
    """A copy of the program that a test may add to."""
    shutil.copytree(ENGINE, tmp_path / "copy/pil/sdd")
    shutil.copytree(REPO / "templates", tmp_path / "copy/templates")
    return tmp_path / "copy/pil/sdd"


def example(language):
    return re.search(rf"```{language}\n(.*?)```", (REPO / "docs/extending.md").read_text("utf-8"), re.S)[1]


def test_the_manual_s_kit_works_by_its_file_alone(project, engine):
    (engine / "core/knowledge/kits/acme.toml").write_text(example("toml"))
    project.write(".acme/laws.md", "- Refunds must never exceed the price.\n")
    project.write(
        ".acme/work/12-refunds/wish.md", "# Refunds\n\n## Requirements\n\n- A buyer asks for a refund.\n"
    )

    def sdd(*args):
        return project.spawn(*args, env={"PYTHONPATH": str(engine.parent)})

    assert [row["layout"] for row in sdd("intelligence", "status", "--json").json["features"]] == ["acme"]
    pack = sdd("context", "build", "--name", "12", "--stage", "tasks").out
    assert ".acme/laws.md:1" in pack and ".acme/work/12-refunds/chores.md" in pack


def test_the_manual_s_format_works(project, engine):
    (engine / "read/formats/stars.py").write_text(
        "from sdd.read.formats.scanner import Scanner\n" + example("python")
    )
    with open(engine / "core/knowledge/formats.toml", "a") as formats:
        formats.write('\n[stars]\nsuffixes = [".stars"]\n')
    project.write("docs/adr/0001-nets.stars", "* Nets\nStatus: Accepted\n* Decision\nNets are tarred.\n")
    [found] = project.spawn("search", "tarred", "--json", env={"PYTHONPATH": str(engine.parent)}).json[
        "results"
    ]
    assert (found["line"], found["authority"]) == (4, "ADR, accepted")
