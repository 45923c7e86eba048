"""Documents that tests of several areas write."""


def adr(project, name, decision="Keep it simple.", status="Accepted"):
    """Write `docs/adr/NAME.md`, with its decision on line 7."""
    project.write(f"docs/adr/{name}.md", f"# {name}\n\nStatus: {status}\n\n## Decision\n\n{decision}\n")
