"""The shipped skills as MCP prompts, for clients that read no skill folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver.prompts import Prompt
from pydantic import Field

from sdd.core.files import bundled, read_text
from sdd.core.templates import words_of
from sdd.read.extents import front_and_body

WORDS = words_of("mcp", "en")


def skill_prompts() -> Iterator[Prompt]:
    skills = [*bundled("skills").glob("*/SKILL.md"), *bundled("companion").glob("skills/*/SKILL.md")]
    return map(_prompt, sorted(skills, key=lambda skill: skill.parent.name))


def _prompt(skill: Path) -> Prompt:
    front, body = front_and_body(read_text(skill, skill.name))
    # A prompt has no folder, so the files that the skill links to come with it.
    references = [
        WORDS["reference"] % f"references/{file.name}" + "\n\n" + read_text(file, file.name).strip()
        for file in sorted(skill.parent.glob("references/*.md"))
    ]

    def text(request: Annotated[str, Field(description=WORDS["arguments"]["request"])] = "") -> str:
        asked = [WORDS["request"] % request] if request else []
        return "\n\n---\n\n".join([body.strip(), *references, *asked])

    return Prompt.from_function(text, name=skill.parent.name, description=front["description"])
