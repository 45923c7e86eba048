"""Documents that tests of several areas write."""

SECRET = "k9" + "Zq4" * 6
CODE = "".join(f"line_{n} = {n}\n" for n in range(30))  # long enough for git to follow a rename


def adr(project, name, decision="Keep it simple.", status="Accepted", *, title="", more="", under="docs"):
    """Write `docs/adr/NAME.md`. The decision is on line 7, unless `more` comes before it."""
    parts = (f"# {title or name}", f"Status: {status}", more, "## Decision", decision)
    project.write(f"{under}/adr/{name}.md", "\n\n".join(filter(None, parts)) + "\n")
