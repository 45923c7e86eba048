import jsonschema
import pytest

from sdd.core.schemas import schema

PHASE = ".planning/phases/03-feed"


@pytest.fixture
def gate(project):
    """Write a phase's decisions and plans, and return the gate's result."""

    def run(context, *plans):
        text = (
            context
            if "<" in context or context.startswith("#")
            else f"<decisions>\n{context}\n</decisions>\n"
        )
        project.write(f"{PHASE}/03-CONTEXT.md", text.encode())
        for number, plan in enumerate(plans, 1):
            project.write(f"{PHASE}/03-0{number}-PLAN.md", plan.encode())
        done = project.run("decisions", "coverage", "--name", "3", "--json")
        result = done.json
        jsonschema.validate(result, schema("decisions-coverage"))
        assert done.code == (not result["passed"])
        return result | {"rules": sorted({finding["rule"] for finding in result["findings"]})}

    return run
