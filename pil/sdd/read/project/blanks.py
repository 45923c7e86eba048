"""What a kit's script copied from a template, and nobody has filled in."""

import re

from sdd.read.model.kits import Kit

FEWEST_GAPS = 5
_GAP = re.compile(r"\[[^\[\]\n]{4,200}\](?![(\[])")
_SAID = re.compile(r"^(?!#).*\S", re.M)  # a line that is no heading
_CODE = re.compile(r"`[^`\n]*`")


def is_unfilled(text: str, kit: Kit) -> bool:
    """Even its title is a placeholder, or it has nothing but prompts under its headings."""
    title = re.search(r"\n# .*", f"\n{text}") if kit.placeholders or kit.prompts else None
    if not title:
        return False
    if _has_placeholder(title[0], kit):
        return len(_GAP.findall(text)) >= FEWEST_GAPS
    prompts = (_is_prompt(line[0], kit) for line in _SAID.finditer(text, title.end()))
    return next(prompts, False) and all(prompts)


def without_placeholders(text: str, kit: Kit) -> str:
    """The other lines keep their numbers."""
    if not kit.placeholders and not (kit.prompts and "\n_" in text):
        return text
    lines = text.split("\n")
    return "\n".join("" if _has_placeholder(line, kit) or _is_prompt(line, kit) else line for line in lines)


def _is_prompt(line: str, kit: Kit) -> bool:
    return line.startswith("_") and any(re.fullmatch(prompt, line.rstrip()) for prompt in kit.prompts)


def _has_placeholder(line: str, kit: Kit) -> bool:
    if "[" not in line or not kit.placeholders:
        return False
    return bool(re.search(rf"\[(?:{'|'.join(kit.placeholders)})\](?![(\[])", _CODE.sub("", line)))
