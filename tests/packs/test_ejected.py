"""The templates that `sdd template eject` wrote in 0.2.0 still give every line."""

import re
from pathlib import Path

import pytest

EJECTED = Path(__file__).with_name("ejected-by-0.2.0")


def places(project):
    brief = project.run("brief", "Keep the waiting list in Redis", "--terms", "queue, state", code=0).out
    pack, _ = project.pack("waitlist", "techspec")
    return [set(re.findall(r"`(docs/\S+:\d+)`", text)) for text in (brief, pack)]


@pytest.mark.parametrize("names", ["base", "parts", "brief techspec", "base parts brief techspec"])
def test_an_ejected_template_loses_no_line(toolshed, names):
    built_in = places(toolshed)
    for name in names.split():
        toolshed.write(f".agents/sdd/templates/packs/{name}.md.j2", (EJECTED / f"{name}.md.j2").read_bytes())
    assert places(toolshed) == built_in and all(built_in)
