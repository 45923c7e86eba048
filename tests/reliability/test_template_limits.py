"""An override that runs away is refused by name, and an ordinary one is not."""

import shutil

import pytest

from conftest import REPO

OVERRIDE = ".agents/sdd/templates/packs/prd.md.j2"
LOOPS = "{% for a in range(99999) %}{% for b in range(99999) %}BODY{% endfor %}{% endfor %}"
GROWING = "{% set n = namespace(v=FIRST) %}{% for _ in range(99) %}{% set n.v = NEXT %}{% endfor %}{{ n.v }}"
RUNAWAYS = {
    "repeat": '{{ "x" * 10**10 }}',
    "repeat a list": "{{ 10000000000 * [1] }}",
    "power": "{{ 10**(10**10) }}",
    "chained power": "{{ 10**10**10**10 }}",
    "silent loops": LOOPS.replace("BODY", ""),
    "set block": "{% set all %}" + LOOPS.replace("BODY", "text " * 999) + "{% endset %}",
    "output": LOOPS.replace("BODY", "text " * 999),
    "doubling text": GROWING.replace("FIRST", '"x"').replace("NEXT", "n.v ~ n.v"),
    "doubling list": GROWING.replace("FIRST", '"x" * 999').replace("NEXT", "[n.v, n.v]"),
    "squaring": GROWING.replace("FIRST", "3").replace("NEXT", "n.v * n.v"),
    "recursion": "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
    "forking": "{% macro f(n) %}{{ n and f(n[999:]) ~ f(n[999:]) }}{% endmacro %}{{ f('x' * 40000) }}",
    "includes itself": '{% include "packs/prd.md.j2" %}',
    "extends itself": '{% extends "packs/prd.md.j2" %}',
    "padding filter": '{{ "x" | center(10000000000) }}',
    "padding method": '{{ "x".ljust(10000000000) }}',
    "percent width": '{{ "%10000000000s" % "x" }}',
    "format width": '{{ "{:>10000000000}".format("x") }}',
    "replace": '{{ ("x" * 99999) | replace("x", "y" * 99999) }}',
    "join": '{{ range(99999) | map("string") | join("y" * 99999) }}',
    "nested blocks": "{% for a in [1] %}" * 30 + "{% endfor %}" * 30,
    "nested brackets": "{{ " + "(" * 5000 + "1" + ")" * 5000 + " }}",
}
BUILD = ("context", "build", "--name", "waitlist", "--stage")


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_override_is_refused(toolshed, name):
    toolshed.write(OVERRIDE, RUNAWAYS[name])
    error = toolshed.json(*BUILD, "prd", code=2)["error"]
    assert error["code"] == "bad_template"
    assert "packs/prd.md.j2" in error["message"]
    assert "Memory" not in error["message"]


def test_ejecting_every_template_changes_no_output(toolshed):
    commands = [(*BUILD, "techspec"), (*BUILD, "review"), ("intelligence", "health"), ("search", "tool")]
    before = [toolshed.run(*command, code=0) for command in commands]
    shutil.copytree(REPO / "templates", toolshed.root / ".agents/sdd/templates")
    toolshed.write(".agents/.gitignore", "*\n")
    assert [toolshed.run(*command) for command in commands] == before


def test_ordinary_jinja_keeps_its_meaning(toolshed):
    toolshed.write(
        OVERRIDE,
        "{% macro box() %}[{{ caller() }}]{% endmacro %}{% call box() %}{{ '-' * 3 }}{% endcall %}"
        "{% for a, b in [(1, 2)] if a %}{{ loop.index + b ** 2 }}{% endfor %}{{ missing is defined }}"
        "{% filter upper %}{{ 'abc'[1:] }}{% endfilter %}{{ '{:,}'.format(90000000) }}{{ '%03d' % 7 }}",
    )
    assert toolshed.run(*BUILD, "prd", code=0).out.strip() == "[---]5FalseBC90,000,000007"
