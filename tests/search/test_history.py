"""Which files git's history shows as renamed or deleted."""

from documents import CODE
from sdd.core.project import Project
from sdd.index.code.history import history
from sdd.index.index import Index


def gone(project):
    return history(Index(Project(project.root))).vanished


def test_vanished_follows_chains_and_forgets_what_came_back(project):
    assert gone(project) == {}
    for name in ("a", "dead", "back", "doomed"):
        project.write(name, CODE.replace("line", name))
    project.commit()
    project.git("mv", "a", "b")
    project.git("mv", "doomed", "moved")
    project.git("rm", "dead", "back")
    project.commit()
    assert gone(project) == {"a": "b", "doomed": "moved", "dead": "", "back": ""}
    project.git("mv", "b", "c d")
    project.git("rm", "moved")
    project.write("back", "again\n")
    project.commit()
    assert gone(project) == {"a": "c d", "b": "c d", "doomed": "", "moved": "", "dead": ""}


def test_history_follows_a_head_that_moves_on_or_back(project):
    project.write("a", CODE)
    project.commit()
    project.git("mv", "a", "b")
    project.commit()
    assert gone(project) == {"a": "b"}
    project.git("mv", "b", "c")
    project.commit()
    assert gone(project) == {"a": "c", "b": "c"}
    project.git("reset", "-q", "--hard", "HEAD~1")
    assert gone(project) == {"a": "b"}


def test_a_project_in_a_subfolder_has_its_own_paths(project):
    project.write("api/sdd.config.yaml", "language: en\n")
    project.write("api/a", CODE)
    project.write("web/b", "b\n")
    project.commit()
    project.git("rm", "api/a", "web/b")
    project.commit()
    assert history(Index(Project(project.root / "api"))).vanished == {"a": ""}
