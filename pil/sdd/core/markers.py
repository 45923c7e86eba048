"""The comments that enclose what sdd writes into a file that people also write."""


def markers(name: str) -> tuple[str, str]:
    return f"<!-- sdd:{name}:start -->", f"<!-- sdd:{name}:end -->"


def blanked(text: str, *names: str) -> str:
    """The text with these blocks turned into blank lines, so that the other lines keep their numbers."""
    for opening, closing in map(markers, names) if "<!-- sdd:" in text else ():
        start, end = text.find(opening), text.find(closing)
        if 0 <= start < end:
            text = text[:start] + "\n" * text.count("\n", start, end) + text[end + len(closing) :]
    return text
