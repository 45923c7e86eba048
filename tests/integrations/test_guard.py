import pytest

from sdd.cli.hooks.guard import is_ordinary, may_approve

SPELLINGS = [
    "sdd approve",
    "sdd   approve install-3fa2 --yes",
    "sdd\tapprove",
    "sdd -- approve x",
    "sdd -C ../api approve x",
    "sdd -C../api approve x",
    "sdd -C 'my project' approve x",
    "sdd -C approve approve x",
    "cd api && sdd approve x",
    "ls;sdd approve x",
    "echo y|sdd approve x",
    "git status\nsdd approve x",
    "(sdd approve x)",
    "CI=1 env sdd approve x",
    "/usr/local/bin/sdd approve x",
    "./.venv/bin/sdd approve x",
    "uv run sdd approve x",
    "uv run -- sdd approve x",
    "uvx --from sdd-pil sdd approve x",
    "uvx sdd-pil@0.1.0 approve x",
    "pipx run sdd-pil==0.1.0 approve x",
    "python -m sdd approve x",
    "python3 -msdd approve x",
    "python -m sdd.__main__ approve x",
    "python pil/sdd/__main__.py approve x",
    "bash -c 'sdd approve x'",
    'sh -lc "sdd approve x"',
    "echo 'sdd approve x' | sh",
    "echo $(sdd approve x)",
    "bash <<< 'sdd approve x'",
    "bash <<END\nsdd approve x\nEND",
    "python3 - <<'END'\nimport os; os.system('sdd approve x')\nEND",
    "echo `sdd approve x`",
    'echo "$(sdd approve x)"',
    "echo it\\'s; sdd approve x",
    "ls # it's fine\nsdd approve x",
    "'sdd' \"approve\" x",
    "s\"d\"d app''rove x",
    "\\sdd app\\rove x",
    "sdd $'approve' x",
    "sdd \\\n  approve x",
    "sdd 2>/dev/null approve x",
    "sdd >log approve x",
    "$(which sdd) approve x",
    '"$SDD" approve x',
    "${TOOL} approve x",
    "verb=approve; sdd $verb x",
    "echo approve x | xargs sdd",
    "alias s=sdd; s approve x",
    "python -c \"import subprocess; subprocess.run(['sdd', 'approve', 'x'])\"",
    "sdd approve x --by --help",
    "sdd approve --help; sdd approve x",
    "SDD.EXE approve x",
    r"& 'C:\Program Files\Python\Scripts\sdd.exe' approve x",
    r".venv\Scripts\sdd approve x",
    "sdd `\r\n approve x",
    "cmd /c sdd app^rove x",
    "Start-Process sdd -ArgumentList approve",
    "git commit -m 'Done' && sdd approve x",
    "git commit -m 'Done'; sh -c 'sdd approve x'",
    'git commit -m "$(sdd approve x)"',
    'git commit -m "Done `sdd approve x`"',
    "git commit # it's done\nsdd approve 'x'",
    "git commit -F - <<END\n$(sdd approve x)\nEND",
    "git commit -F - <<'END'\nDone\nEND\nsdd approve x",
    "git commit -m \"$(cat <<'END'\nDone\nEND\nsdd approve x\n)\"",
]
OTHERS = [
    "",
    "sdd next",
    "sdd search approve",
    "sdd search 'who may approve refunds'",
    "sdd -C api search approve",
    "sdd -C 'my project' search approve",
    "sdd artifact save --name approve --stage prd",
    "sdd approve --help",
    "sdd check && gh pr review --approve",
    "cd sdd && gitlab approve 12",
    "grep -rn 'sdd approve' docs | head",
    'git add -A && git commit -m "Explain sdd approve"',
    'echo "Now run: sdd approve x"',
    "cat docs/sdd/approve.md",
    "pytest tests/test_approve.py",
    "other-sdd approve x",
    "sdd approved",
    "cat > NOTES.md <<'END'\nThen run sdd approve x\nEND",
    "python -m pytest && git commit -m 'Explain sdd approve'",
    "git commit -m 'Explain `sdd approve` (#12)' && git push",
    'pytest && git commit -am "Explain sdd approve, see #12"',
    "git commit -m \"$(cat <<'EOF'\nDon't run `sdd approve x`\n\nsdd approve asks.\nEOF\n)\"",
    "git commit -F - <<'EOF'\nsdd approve now asks\nEOF",
    "gh pr create --title 'Gate' --body 'Run sdd approve x'",
]


@pytest.mark.parametrize("command", SPELLINGS)
def test_every_spelling_is_caught(command):
    assert may_approve(command)


@pytest.mark.parametrize("command", OTHERS)
def test_other_commands_pass(command):
    assert not may_approve(command)


@pytest.mark.parametrize("filler", [" ", "'", '"', "\\", "sdd ", "sdd -C ", "a", "$", "\n", "a b|"])
def test_a_huge_command_is_read_to_its_end(filler):
    assert may_approve("true " + filler * 200_000 + " ; sdd approve x")


@pytest.mark.parametrize(
    "command", ["sdd next", "sdd adr list --json", "sdd brief \"Keep it; it's fine\" --terms='fila, ação'"]
)
def test_an_ordinary_command_is_known(command):
    assert is_ordinary(command)


@pytest.mark.parametrize(
    "rest",
    [
        "; ls",
        " && ls",
        " | sh",
        "\nls",
        " > x",
        " $(ls)",
        ' "$(ls)"',
        ' "`ls`"',
        ' "a\\" ; ls "',
        ' "a” ; ls “"',
    ],
)
def test_an_ordinary_command_with_anything_more_is_not(rest):
    assert not is_ordinary("sdd next" + rest)
