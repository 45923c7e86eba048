"""A secret planted all over a project reaches no output and no derived file."""

import json
import random
import string

import pytest

from sdd.cli.main import COMMANDS
from sdd.core.redact import MARK
from sdd.read.model.stages import STAGES

FORMS = ["MAIL_TOKEN={}", "senha: {}", "**Senha:** `{}`", "postgres://app:{}@db/x", "ghp_{}", "Bearer {}"]
FILES = {
    "AGENTS.md": "# Rules\n\n- Always send refunds with @ set.\n",
    "docs/adr/0001-mail.md": "# Mail refunds with @\n\nStatus: Accepted\n\n## Decision\n\n"
    "Send refunds from `src/mail.py` with @ set.\n\n## Consequences\n\n- Risk: @ may leak.\n",
    "docs/adr/0002-queue.md": "# Queue with @\n\nStatus: Proposed\n\n## Decision\n\nQueue mail with @ set.\n",
    "memory/sessions/trial.md": "# Trial with @\n\n## Decisions\n\n- Retry refunds with @ set.\n",
    "memory/LOG.md": "# Log\n\n" + "- Sent a refund.\n" * 200 + "- Tried again with @ set.\n",
    "memory/rules/mail.md": "Mail refunds with @ set.\n\n**Why:** It failed without @ once.\n",
    "Makefile": "test: ## needs @\n\tpytest @\n",
    "package.json": '{"scripts": {"test": "jest @"}}',
    ".sdd/other.jsonl": '{"type": "decision", "summary": "Refunds use @"}\n',
}
FEATURE = {
    "01-idea.md": "# Refunds\n\n## Goal\n\nSend refunds with @ set.\n",
    "02-prd.md": "---\ntitle: broken: @\n---\n# Refunds\n\n## Requirements\n\n- RF-01: Refunds must use @\n",
    "CONTEXT.md": "# Refunds\n\n## Decisions\n\n- **D-01:** Refunds use @\n- **D-02:** Never log @\n",
    "03-techspec.md": "# Refunds\n\n## Risks with @\n\n- Refunds fail when @ expires.\n",
    "04-tasks.md": "# Tasks\n\n- [ ] T001 Send refunds (D-01) with @\n\n```sh\npytest @\n```\n",
    "07-review.md": "# Review\n\n## Findings\n\n- The refunds log shows @ in clear text.\n",
}
NAME = ("--name", "refunds")
ARGUMENTS = {
    "context build": [(*NAME, "--stage", stage) for stage in STAGES],
    "intelligence learn": [("--all",)],
    "search": [("refunds",)],
    "brief": [("Send refunds by mail", "--path", "src/mail.py"), ("Send refunds", "--base", "HEAD")],
    "show": [("ADR-0001",), ("docs/refunds/02-prd.md:8",)],
    "conflicts review": [(*NAME, "--stage", "techspec")],
    "adr list": [(), ("--format", "mermaid")],
    "adr supersede": [("1", "--by", "2")],
    "remember": [("Send refunds by mail",), ("Send refunds by post", "--replaces", "mail")],
    "forget": [("mail", "--why", "Old")],
    "why": [("src/mail.py",)],
    "new": [("Coupons",)],
    "artifact new": [(*NAME, "--stage", "memory")],
    "artifact save": [(*NAME, "--stage", "prd")],
    "adr new": [("Queue",)],
    "approve": [(), (*NAME, "--stage", "idea")],
    "promote": [(), ("--all",)],
    "install": [("--client", "claude")],
    "completion": [("bash",)],
    "adr accept": [("2",)],
    "conflicts report": [("docs/adr/0001-mail.md:7", "docs/refunds/03-techspec.md:5", "--why", "Odd")],
    "decisions capture": [(*NAME, "--from-prd", "docs/refunds/02-prd.md")],
    "memory add": [("--file", "memory/sessions/trial.md")],
    "memory archive": [("memory/sessions/trial.md",)],
    "reject": [(*NAME, "--stage", "prd", "--reason", "Too vague")],
    "template eject": [("prd",)],
    "memory distill": [("memory/LOG.md",)],
    **{name: [NAME] for name in ("next", "trace", "decisions coverage")},
}
SERVERS = ("mcp", "hook")  # these wait for a request on standard input
# They are given no argument, or no source.
REFUSED = {"adr renumber", "conflicts resolve", "memory confirm", "memory restore", "shared sync"}


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_secret_is_in_no_output_and_no_derived_file(project, seed):
    chance = random.Random(seed)
    secret = "q7" + "".join(chance.choices(string.ascii_lowercase + string.digits, k=34))
    features = {
        f"docs/{slug}/{name}": text for slug in ("refunds", "returns") for name, text in FEATURE.items()
    }
    for path, text in (FILES | features).items():
        first, *rest = text.split("@")
        project.write(path, first + "".join(chance.choice(FORMS).format(secret) + piece for piece in rest))
    project.write("src/mail.py", "")
    project.commit(f"Set MAIL_TOKEN={secret} for ADR-0001")
    project.write("src/mail.py", f'MAIL_TOKEN = "{secret}"\n')

    results = {
        (name, *arguments, *flag): project.run(*name.split(), *arguments, *flag)
        for name in COMMANDS
        if name not in SERVERS
        for arguments in ARGUMENTS.get(name, [()])
        for flag in ((), ("--json",))
    }
    event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": "src/mail.py"}}
    results["hook",] = project.spawn("hook", stdin=json.dumps(event | {"cwd": str(project.root)}))

    assert {name for (name, *_), result in results.items() if result.code == 2} == REFUSED
    trace = secret[:12]  # a stem or a clipped statement would keep the start
    assert [call for call, result in results.items() if trace in result.out + result.err] == []
    assert sum(MARK in result.out for result in results.values()) >= 10
    derived = [path for path in (project.root / ".sdd").rglob("*") if path.is_file()]
    assert [path.name for path in derived if trace.encode() in path.read_bytes()] == ["other.jsonl"]
