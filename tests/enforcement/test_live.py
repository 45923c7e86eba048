"""What the hooks are told of an edit, a command and the working tree, with no index built."""

import pytest

from code_records import ADR, NO_REDIS, record
from sdd.checks.code.live import Live
from sdd.core.project import Project

COMMANDS = """
forbid_command:
  - {pattern: 'npm install', message: Use pnpm.}
  - {pattern: '^pip '}
  - {pattern: '--no-verify'}
"""


@pytest.mark.parametrize(
    "line",
    [
        "npm install left-pad",
        "cd web && CI=1 npm  install",
        "ls | wc -l; sudo -E /usr/bin/pip install x",
        "if true; then pip install x; fi",
        "bash -lc 'cd web; npm install'",
        'echo "now $(npm install)"',
        "echo `npm install`",
        "'npm' \\\n install",
        "docker exec web npm install",
        "git commit -m 'Tidy up' --no-verify 2>&1",
        "cat <<EOF > notes\nhello\nEOF\nnpm install",
        "bash <<'EOF'\ncd web\npip install x\nEOF",
        "cat <<EOF | sudo sh -s -- x\npip install x\nEOF",
        "cat > notes <<EOF\n$(pip install x)\nEOF",
        "bash <<< 'pip install x'",
        "echo 'pip install x' | bash",
        "echo pip install x | bash",
        "sh -c 'CI=1 pip install x'",
        "bash -o pipefail -c 'pip install x'",
        "docker exec web /bin/sh -c 'pip install x'",
        "sudo -u web bash -c \"sh -c 'pip install x'\"",
        "eval pip install x",
    ],
)
def test_a_forbidden_command_is_found(project, line):
    record(project, COMMANDS)
    [finding] = Live(Project(project.root)).broken_by_command(line)
    assert "ADR-0007" in finding.message and "ask the human" in finding.fix


@pytest.mark.parametrize(
    "line",
    [
        "pnpm install",
        "uv pip install x",
        "grep -r 'npm install' . | head",
        "echo npm install",
        "git grep -- --no-verify",
        "git commit -m 'Never run npm install; skip --no-verify'",
        "git commit -m \"$(cat <<'EOF'\nnpm install is gone\nEOF\n)\"",
        "ls # npm install",
        "cat > notes <<EOF\nnpm install\nEOF\nbash test.sh",
        "cat > notes <<'EOF'\n$(npm install)\nEOF",
        "bash <<EOF\necho npm install\nEOF",
        "grep bash 'npm install' || sh test.sh",
        "echo '$(npm install)'",
        "echo 'unclosed",
        "",
    ],
)
def test_a_mention_is_not_the_command(project, line):
    record(project, COMMANDS)
    assert Live(Project(project.root)).broken_by_command(line) == []


def test_only_what_an_edit_adds_counts(project):
    record(project, NO_REDIS + "\nrequire_pattern: [{pattern: '@audited', path_glob: 'app/x*'}]")
    project.write(".gitignore", "app/made.py\n")

    def lines(path, before, after):
        return [each.line for each in Live(Project(project.root)).broken_by_edit(path, before, after)]

    assert lines("app/a.py", "import redis\n", "import redis\nx = 1\nimport redis.x\n") == [3]
    assert lines("app/a.py", "", "import redis  # sdd-allow ADR-7: agreed with the team\n") == []
    assert lines("tools/a.py", "", "import redis\n") == lines("app/made.py", "", "import redis\n") == []
    assert lines("app/x.py", "", "a\n") == lines("app/x.py", "@audited\n", "a\n") == [1]
    assert lines("app/x.py", "a\n", "b\n") == []
    assert not (project.root / ".sdd/cache").exists()


def test_the_tree_answers_to_the_last_commit_s_rules(project):
    record(project)
    project.write("app/old.py", "import redis\n")
    project.commit()
    project.write("app/new.py", "import redis\n")
    (project.root / ADR).unlink()
    assert [each.path for each in Live(Project(project.root)).broken_since("HEAD")] == ["app/new.py"]


def test_before_the_first_commit_all_of_the_tree_is_new(project):
    record(project)
    project.write("app/a.py", "import redis\n")
    assert [each.path for each in Live(Project(project.root)).broken_since("HEAD")] == ["app/a.py"]
