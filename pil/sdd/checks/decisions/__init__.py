"""CONTEXT.md's checks, the decision coverage gate and the requirement trace."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sdd.checks.decisions.gate import Coverage, coverage
from sdd.checks.decisions.rules import RULES
from sdd.checks.findings import Finding
from sdd.sources.model import Feature

if TYPE_CHECKING:
    from sdd.learnings.index import Index

__all__ = ["RULES", "Coverage", "check", "coverage"]


def check(index: "Index", features: list[Feature]) -> Iterable[Finding]:
    for feature in features:
        if feature.layout == "sdd" and feature.of_kind("context") and feature.of_kind("tasks"):
            yield from coverage(index, feature).findings
