"""Small projects to be healthy or not."""

import pytest

from sdd.core.schemas import validate

STAGES = {
    "idea": ("01-idea.md", "Status: approved\n\n## Goals\n\n- Ship {slug}.\n"),
    "prd": ("02-prd.md", "Status: approved\n\n## Requirements\n\n- RF-01: Offer {slug}.\n"),
    "techspec": ("03-techspec.md", "Status: approved\n"),
    "tasks": ("04-tasks.md", "- [ ] T-01: Build {slug}\n"),
    "execution": ("06-execution.md", "Built.\n"),
    "review": ("07-review.md", "## Verdict\n\nReady.\n"),
    "memory": ("08-memory.md", "## Pending items\n\nNone.\n"),
}


class Shop:
    def __init__(self, project):
        self.project = project

    def feature(self, slug, until="memory", without=(), **more):
        """A feature that has reached `until`. Keyword arguments add text to a stage's document."""
        for stage, (file, body) in STAGES.items():
            if stage not in without:
                text = f"# {slug}\n\n{body.format(slug=slug)}\n{more.get(stage, '')}\n"
                self.project.write(f"docs/{slug}/{file}", text)
            if stage == until:
                break

    def saying(self, stage, heading, *statements):
        """One finished feature for each statement."""
        for slug, statement in zip(("billing", "checkout", "refunds", "shipping"), statements, strict=False):
            self.feature(slug, **{stage: f"## {heading}\n\n- {statement}"})

    def signals(self):
        """The signals that fire, by ID."""
        report = self.project.json("intelligence", "health")
        validate(report, "intelligence-health", "health")
        return {signal["id"]: signal for signal in report["signals"] if signal["count"]}

    def places(self, signal):
        return sorted(f"{row['path']}:{row['line']}" for row in self.signals()[signal]["evidence"])

    def candidates(self, *args, type=None):
        listed = self.project.json("promote", *args)
        validate(listed, "promote", "promote")
        return [row for row in listed["candidates"] if type in (None, row["type"])]

    def propose(self, *args):
        return self.project.json("promote", *args, code=3)["proposal"]

    def promote(self, *args):
        return self.project.approved("promote", *args)["proposal"]


@pytest.fixture
def shop(project):
    return Shop(project)


@pytest.fixture
def timeouts(shop):
    """One finding, in other words, in three reviews."""
    shop.saying(
        "review",
        "Findings",
        "F-01: The gateway call has no timeout.",
        "F-03: Missing timeout on requests to the gateway in `src/checkout/pay.py`. Fix: pass `timeout=5`.",
        "[High] Gateway is called without a timeout, so workers hang.",
    )
    return shop
