"""ADRs with rules, and what `check` says of the code."""

import textwrap

from sdd.core.schemas import validate

ADR = "docs/adr/0007-cache.md"
NO_REDIS = "forbid_import:\n  - {pattern: '^redis$', path_glob: 'app/**', message: Use the local cache.}"


def record(project, rules=NO_REDIS, *, status="Accepted", path=ADR, heading="Enforcement", fence="yaml"):
    """The rules start on line 13."""
    section = textwrap.dedent(rules).strip("\n")
    section = f"```{fence}\n{section}\n```" if fence else section
    project.write(
        path,
        f"# Cache in the process\n\nStatus: {status}\n\n## Decision\n\n"
        f"- Entries expire after a minute.\n- Never use Redis.\n\n## {heading}\n\n{section}\n",
    )


def check(project, *args):
    result = project.run("check", *args, "--json")
    validate(result.json, "check", "output")
    assert result.code == (1 if result.json["errors"] else 0)
    return result.json


def places(project, *args, rule="decision-broken"):
    return [f"{f['path']}:{f['line']}" for f in check(project, *args)["findings"] if f["rule"] == rule]
