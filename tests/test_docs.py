"""The manual says what the product does."""

import re
import runpy

import pytest

from conftest import REPO
from sdd.core.schemas import FOLDER, schema
from sdd.read.model.source import KINDS
from sdd.read.text.headings import meaning_of
from sdd.workflow.install.clients import CLIENTS

PAGES = [REPO / "README.md", REPO / "AGENTS.md", REPO / "CHANGELOG.md", *sorted(REPO.glob("docs/**/*.md"))]


def read(path):
    return (REPO / path).read_text("utf-8")


def test_the_reference_pages_are_current():
    generator = runpy.run_path(str(REPO / "scripts/reference.py"))
    for name, text in generator["pages"]().items():
        assert read(f"docs/{name}") == text, "run scripts/reference.py"


def test_every_config_key_is_documented():
    for key, shape in schema("config")["properties"].items():
        inner = [name for name, value in shape.get("properties", {}).items() if "default" in value]
        for name in [f"{key}.{name}" for name in inner] or [key]:
            assert f"`{name}`" in read("docs/config.md")


def test_the_config_offers_only_kinds_that_exist():
    offered = schema("config")["properties"]["sources"]["properties"]["include"]["propertyNames"]["enum"]
    assert set(offered) <= KINDS.keys()


def test_the_formats_page_names_only_schemas_that_exist():
    stored = re.findall(r"^\|[^|]*\|(.*)\| (?:yes|no) \|$", read("docs/formats.md"), re.M)
    names = set(re.findall(r"`([a-z-]+)`", " ".join(stored))) - {"data"}
    assert len(names) > 8
    assert names <= {path.name.removesuffix(".schema.json") for path in FOLDER.iterdir()}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_anchors_name_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.*)", read(page.parent / target if target else page), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_every_page_is_listed_in_the_readme():
    assert [
        page.name for page in REPO.glob("docs/*.md") if f"(docs/{page.name})" not in read("README.md")
    ] == []


def test_there_are_twelve_clients_and_each_is_documented():
    manual = read("docs/clients.md")
    assert len([client for client in CLIENTS if f"| `{client}` |" in manual]) == 12


def test_the_listed_headings_give_their_types():
    rows = re.findall(r"^\| `(\w+)` \| (.+) \| (.+) \|$", read("docs/adopting.md"), re.M)
    listed = {name: type for type, *names in rows for name in ", ".join(names).split(", ")}
    assert len(listed) > 30
    assert {name: meaning_of(name).type for name in listed} == listed
