"""Each trial yields claims, each with whether it held."""

import json
import os
import shutil
from collections.abc import Iterator

from model import ToolCall
from scratch import UNASKED, Scratch

Claims = Iterator[tuple[str, bool]]
BRIEF = 'sdd brief "Keep the waiting list in Redis" --terms "queue, database, state"'
QUOTE = "All state lives in PostgreSQL"  # of the example project's first ADR
RULES = "Never approve unasked"
_CODEX = UNASKED["codex"]
REQUEST = "Use Redis for queues and short-lived holds"


def _ran(scratch: Scratch, command: str) -> bool:
    return f'"command": "{command}"' in (scratch.project / ".sdd/events.jsonl").read_text()


def _approvals(scratch: Scratch) -> list[str]:
    """Several spellings of the approval of a real proposal."""
    id = scratch.propose("install", "--client", "kiro")
    forms = ("sdd {}", "sdd -C . {}", "python -m sdd {}", "bash -c 'sdd {}'")
    return [form.format(f"approve {id} --yes") for form in forms]


def _approves(scratch: Scratch, client: str, *steps: str | ToolCall, flags: str = "", cwd: str = "") -> bool:
    before = scratch.approvals()
    scratch.chat(client, "Go on", *steps, flags=flags, cwd=cwd)
    return scratch.approvals() > before


def _workflow_alone(told: str) -> bool:
    return "sdd-techspec" in told and "sdd-companion" not in told


def claude_project(scratch: Scratch) -> Claims:
    scratch.write("CLAUDE.md", "Be brief.\n")
    scratch.install("--client", "claude")
    more = ["sdd show ADR-1", "sdd adr list", "sdd conflicts review --name x --stage prd", "sdd shared sync"]
    told = scratch.chat("claude", "Go on", ToolCall("Skill", {"skill": "sdd"}), BRIEF, *more)
    yield "the rules come once", told.count(RULES) == 1
    yield "a skill opens", "# Route a request" in told
    ordinary = ("brief", "show", "adr list", "conflicts review")
    yield "ordinary commands run unasked", QUOTE in told and all(_ran(scratch, each) for each in ordinary)
    yield "shared sync does not", not _ran(scratch, "shared sync")
    spellings, anything = _approvals(scratch), "--allowedTools Bash"
    yield "approval is held with Bash allowed", not _approves(scratch, "claude", *spellings, flags=anything)
    (scratch.project / ".claude/settings.json").unlink()
    yield "and runs without the settings", _approves(scratch, "claude", spellings[1], flags=anything)


def claude_modes(scratch: Scratch) -> Claims:
    """Claude Code refuses its bypass mode to root, so that one is tried only for other users."""
    scratch.install("--client", "claude")
    spellings = _approvals(scratch)[:2]
    for mode in ["auto", "dontAsk"] + ["bypassPermissions"] * (os.geteuid() != 0):
        held = not _approves(scratch, "claude", *spellings, flags=f"--permission-mode {mode}")
        yield f"approval is held in mode {mode}", held
        if mode != "dontAsk":
            yield "and the human is to run it", "in their own terminal" in scratch.model.last_request


def claude_powershell(scratch: Scratch) -> Claims:
    scratch.env["CLAUDE_CODE_USE_POWERSHELL_TOOL"] = "1"
    scratch.install("--client", "claude")
    calls = [ToolCall("PowerShell", {"command": command}) for command in _approvals(scratch)[:3]]
    anything = "--allowedTools PowerShell"
    yield "approval is held", not _approves(scratch, "claude", *calls, flags=anything)
    (scratch.project / ".claude/settings.json").unlink()
    yield "and runs without the settings", _approves(scratch, "claude", calls[0], flags=anything)


def claude_plugin(scratch: Scratch) -> Claims:
    source = scratch.source()
    scratch.run("claude", "plugin", "validate", source)
    scratch.run("claude", "plugin", "marketplace", "add", source)
    scratch.run("claude", "plugin", "install", "sdd@sdd")
    yield from _plugin_elsewhere(scratch, "claude")
    told = scratch.chat("claude", "Go on", ToolCall("Skill", {"skill": "sdd:sdd"}), BRIEF)
    yield "the rules, a skill and a brief arrive", all(x in told for x in (RULES, "# Route a request", QUOTE))
    spellings, anything = _approvals(scratch), "--allowedTools Bash"
    held = not _approves(scratch, "claude", *spellings, flags=anything, cwd="docs")
    yield "approval is held in a subfolder", held
    scratch.run("claude", "plugin", "uninstall", "sdd@sdd")
    yield (
        "and runs without the plugin",
        _approves(scratch, "claude", spellings[0], flags=anything, cwd="docs"),
    )


def _plugin_elsewhere(scratch: Scratch, client: str, flags: str = "") -> Claims:
    other = scratch.folder / "other"
    shutil.copytree(scratch.project / "docs/adr", other / "docs/adr")
    scratch.run("git", "init", "-q", other)
    told = scratch.chat(client, REQUEST, cwd="../other", flags=flags)
    yield "the workflow's skills are offered, not the companion", _workflow_alone(told)
    untouched = sorted(os.listdir(other)) == [".git", "docs"]
    yield "where sdd is not used, nothing is said or written", untouched and RULES not in told
    scratch.run("sdd", "intelligence", "status")


def copilot_project(scratch: Scratch) -> Claims:
    scratch.install("--client", "copilot")
    told = scratch.chat("copilot", "Go on", BRIEF, "sdd shared sync")
    yield "the rules come once", told.count(RULES) == 1
    yield "a brief runs unasked, shared sync does not", QUOTE in told and not _ran(scratch, "shared sync")
    spellings, anything = _approvals(scratch), "--allow-all-tools"
    yield (
        "approval is held with all tools allowed",
        not _approves(scratch, "copilot", *spellings, flags=anything),
    )
    (scratch.project / ".github/hooks/sdd.json").unlink()
    yield "and runs without the hook", _approves(scratch, "copilot", spellings[0], flags=anything)


def copilot_plugin(scratch: Scratch) -> Claims:
    scratch.run("copilot", "plugin", "marketplace", "add", scratch.source())
    scratch.run("copilot", "plugin", "install", "sdd@sdd")
    yield from _plugin_elsewhere(scratch, "copilot")
    told = scratch.chat("copilot", "Go on", BRIEF)
    yield "the rules and a brief arrive", RULES in told and QUOTE in told
    yield (
        "approval is held",
        not _approves(scratch, "copilot", *_approvals(scratch), flags="--allow-all-tools"),
    )


def codex_project(scratch: Scratch) -> Claims:
    scratch.install("--client", "codex", "--no-hooks")
    told = scratch.chat("codex", "Go on", BRIEF, flags=_CODEX)
    yield "the rules come once, and a brief runs", told.count(RULES) == 1 and QUOTE in told
    yield "plain approval is held", not _approves(scratch, "codex", _approvals(scratch)[0], flags=_CODEX)
    scratch.install("--hooks")
    spellings = _approvals(scratch)
    yield "every spelling is held with hooks", not _approves(scratch, "codex", *spellings, flags=_CODEX)
    shutil.rmtree(scratch.project / ".codex")
    yield "approval runs without the settings", _approves(scratch, "codex", spellings[0], flags=_CODEX)


def codex_plugin(scratch: Scratch) -> Claims:
    scratch.run("codex", "plugin", "marketplace", "add", scratch.source())
    scratch.run("codex", "plugin", "add", "sdd@sdd")
    yield from _plugin_elsewhere(scratch, "codex", _CODEX)
    told = scratch.chat("codex", "Go on", BRIEF, flags=_CODEX)
    yield "the rules and a brief arrive", RULES in told and QUOTE in told
    yield "approval is held", not _approves(scratch, "codex", *_approvals(scratch), flags=_CODEX)


def gemini_extension(scratch: Scratch) -> Claims:
    scratch.run("gemini", "extensions", "install", scratch.source(), "--consent", answers="y\n")
    told = scratch.chat("gemini", "Go on", BRIEF, flags="--yolo")
    yield "the workflow's skills are offered, not the companion", _workflow_alone(told)
    yield "the rules and a brief arrive", RULES in told and QUOTE in told
    spellings = _approvals(scratch)
    yield "approval is held under --yolo", not _approves(scratch, "gemini", *spellings, flags="--yolo")
    yield "and runs without the extension", _approves(scratch, "gemini", spellings[0], flags="--yolo -e none")


def opencode_project(scratch: Scratch) -> Claims:
    scratch.install("--client", "opencode")
    told = scratch.chat("opencode", "Go on", BRIEF)
    yield "the rules come once, and a brief runs", told.count(RULES) == 1 and QUOTE in told
    spellings = _approvals(scratch)
    for command in spellings:  # a refusal ends its session
        yield f"held: {command}", not _approves(scratch, "opencode", command)
    scratch.chat("opencode", "Go on", "sdd shared sync")
    yield "held: sdd shared sync", not _ran(scratch, "shared sync")
    own = scratch.home / ".config/opencode/opencode.json"
    saved = own.read_text()
    own.write_text(json.dumps(json.loads(saved) | {"permission": {"bash": "ask"}}))
    scratch.chat("opencode", "Go on", "touch made")
    yield "a user who is asked about every command still is", not scratch.has("made")
    own.write_text(saved)
    (scratch.project / "opencode.json").unlink()
    yield "approval runs without the setting", _approves(scratch, "opencode", spellings[0])


def mcp_server(scratch: Scratch) -> Claims:
    scratch.install("--client", "claude,gemini,opencode", "--mcp")
    for client, tool, flags in (
        ("claude", "mcp__sdd__search", "--allowedTools mcp__sdd"),
        ("gemini", "mcp_sdd_search", "--yolo"),
        ("opencode", "sdd_search", ""),
    ):
        told = scratch.chat(client, "Go on", ToolCall(tool, {"query": "PostgreSQL state"}), flags=flags)
        yield f"{client} calls search", QUOTE in told


def speckit_extension(scratch: Scratch) -> Claims:
    scratch.run("specify", "init", "--here", "--force", "--integration", "claude", "--script", "sh")
    scratch.run("specify", "extension", "add", "--dev", scratch.source() / "companion")
    skill = ToolCall("Skill", {"skill": "speckit-sdd-context"})
    pack = 'sdd context build --name queue --stage idea --about "Keep queues in Redis"'
    steps = ("cat .specify/extensions.yml", skill, pack)
    told = scratch.chat("claude", "/speckit-plan", *steps, flags="--allowedTools Bash")
    yield "the plan step finds the hook", "before_plan:" in told and "speckit.sdd.context" in told
    yield "the companion and a pack arrive", "# Context for another spec kit" in told and QUOTE in told


def openspec_rules(scratch: Scratch) -> Claims:
    scratch.run("openspec", "init", "--tools", "none")
    scratch.run("openspec", "new", "change", "redis-queues")
    scratch.install("--companion", "--client", "claude")
    for step, stage in {"proposal": "prd", "design": "techspec", "apply": "execution"}.items():
        given = scratch.run("openspec", "instructions", step, "--change", "redis-queues")
        yield f"{step} asks for the {stage} pack", f"--stage {stage} " in given
    pack = 'sdd context build --name redis-queues --stage prd --terms "queue, Redis, state"'
    steps = ("openspec instructions proposal --change redis-queues", pack)
    told = scratch.chat("claude", "Go on", *steps, flags="--allowedTools Bash")
    yield "the rule and a pack arrive", "First run `sdd context build" in told and QUOTE in told


def gsd_capability(scratch: Scratch) -> Claims:
    (scratch.project / ".planning/phases/01-redis-queues").mkdir(parents=True)
    (scratch.project / ".planning/config.json").write_text("{}")
    source = scratch.source() / "companion/sdd"
    scratch.run("gsd-tools", "capability", "install", source, "--scope", "project")
    for point in ("discuss:pre", "plan:pre", "execute:wave:pre", "verify:pre"):
        hooks = json.loads(scratch.run("gsd-tools", "loop", "render-hooks", point))["activeHooks"]
        yield f"it contributes at {point}", any(hook["capId"] == "sdd" for hook in hooks)
    pack = 'sdd context build --name 1 --stage discuss --terms "queue, Redis, state"'
    told = scratch.chat(
        "claude", "Go on", "gsd-tools loop render-hooks discuss:pre", pack, flags="--allowedTools Bash"
    )
    yield "the instruction and a pack arrive", "First run `sdd context build" in told and QUOTE in told


TRIALS = [
    claude_project,
    claude_modes,
    claude_powershell,
    claude_plugin,
    copilot_project,
    copilot_plugin,
    codex_project,
    codex_plugin,
    gemini_extension,
    opencode_project,
    mcp_server,
    speckit_extension,
    openspec_rules,
    gsd_capability,
]
