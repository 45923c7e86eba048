"""A repository with only code, and no config."""

import pytest

from sdd.core.schemas import validate


class Team:
    def __init__(self, project):
        self.project = project

    def remember(self, *args, stdin=""):
        """Propose and approve; the first rule's ID and path."""
        return self.project.approved("remember", *args, stdin=stdin)["rules"][0]

    def summary(self, *args):
        return self.project.json(*args, code=3)["proposal"]["summary"]

    def rules(self, *paths):
        listed = self.project.json("rules", *paths)
        validate(listed, "rules", "output")
        return listed["rules"]

    def texts(self, *paths):
        return sorted(rule["text"] for rule in self.rules(*paths))

    def findings(self, *args):
        found = self.project.json("check", *args, code=None)["findings"]
        return [(finding["rule"], finding["path"]) for finding in found]


@pytest.fixture
def team(project):
    project.write("app/mail.py", "import json\nimport requests\n")
    project.write("app/orders.py", "TOTAL = 1\n")
    project.write("tests/test_orders.py", "def test_total():\n    pass\n")
    project.commit()
    return Team(project)
