"""The blank artifact of a stage, which is both where work starts and what it is checked against."""

import re
import time

from sdd.core.project import Project
from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.read.model.feature import Feature


def as_text(name: str) -> str:
    """A name that stays text inside Markdown: it opens no comment and no tag."""
    return re.sub(r"(?<!\\)<(?=[!/?A-Za-z])", r"\\<", one_line(name))


def template_of(feature: Feature, stage: str) -> str:
    quick = stage == "tasks" and feature.is_quick
    return f"artifacts/{'quick' if quick else stage}.md.j2"


def blank_artifact(project: Project, feature: Feature, stage: str) -> str:
    names = {"name": as_text(feature.name), "slug": feature.slug, "folder": feature.path}
    return render(project, template_of(feature, stage), **names, stage=stage, date=time.strftime("%Y-%m-%d"))
