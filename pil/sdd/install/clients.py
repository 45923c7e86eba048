"""The coding clients and the other spec kits that the installer knows: one row each."""

import os
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.text import words
from sdd.install.settings import Setting

SHARED_SKILLS = ".agents/skills"


class RuleFile(NamedTuple):
    path: str  # `{name}` stands for the rule's name; without it, all rules share the file
    frontmatter: str = ""
    needs: str = ""  # used only where this path exists


class Client(NamedTuple):
    id: str
    name: str
    signs: tuple[str, ...]  # paths that show the client is in use
    rules: tuple[RuleFile, ...] = ()  # the first that applies is written; none: AGENTS.md is enough
    skills: str = ""  # a second skills folder, for a client that does not read the shared one
    lists_twice: str = ""  # a skills folder that it reads beside the shared one, without merging copies
    ask: tuple[Setting, ...] = ()  # makes it ask before `sdd approve`
    files: tuple[tuple[str, str], ...] = ()  # the same, where it takes a whole file
    rules_limit: int = 0  # bytes of AGENTS.md that it reads
    needs_trust: bool = False  # ignores what is installed until the user trusts the project
    aliases: tuple[str, ...] = ()


SHARED_RULES = RuleFile("AGENTS.md")
_ALWAYS_ON = "trigger: always_on"

CLIENTS = {
    client.id: client
    for client in (
        Client(
            "claude",
            "Claude Code",
            (".claude", "CLAUDE.md"),
            (RuleFile(".claude/rules/{name}.md"),),
            skills=".claude/skills",
            ask=(Setting(".claude/settings.json", ("permissions", "ask"), "Bash(sdd approve *)", True),),
        ),
        Client(
            "codex",
            "Codex",
            (".codex",),
            lists_twice=".codex/skills",
            files=(
                (".codex/rules/sdd.rules", 'prefix_rule(pattern=["sdd", "approve"], decision="prompt")\n'),
            ),
            rules_limit=32 * 1024,
            needs_trust=True,
        ),
        Client(
            "cursor",
            "Cursor",
            (".cursor", ".cursorrules"),
            (RuleFile(".cursor/rules/{name}.mdc", "alwaysApply: true"),),
        ),
        Client(
            "copilot",
            "GitHub Copilot",
            tuple(
                f".github/{sign}"
                for sign in ("copilot-instructions.md", "instructions", "prompts", "agents", "skills")
            ),
            (RuleFile(".github/instructions/{name}.instructions.md", 'applyTo: "**"'),),
            ask=(
                Setting(".vscode/settings.json", ("chat.tools.terminal.autoApprove", "sdd approve"), False),
            ),
        ),
        Client(
            "gemini",
            "Gemini CLI",
            (".gemini", "GEMINI.md"),
            (RuleFile("GEMINI.md"),),
            lists_twice=".gemini/skills",
            needs_trust=True,
        ),
        Client(
            "windsurf",
            "Windsurf",
            (".devin", ".windsurf"),
            (
                RuleFile(".devin/rules/{name}.md", _ALWAYS_ON, needs=".devin/rules"),
                RuleFile(".windsurf/rules/{name}.md", _ALWAYS_ON, needs=".windsurf"),
                RuleFile(".devin/rules/{name}.md", _ALWAYS_ON),
            ),
            aliases=("devin",),
        ),
        Client(
            "kiro",
            "Kiro",
            (".kiro",),
            (RuleFile(".kiro/steering/{name}.md", "inclusion: always"),),
            skills=".kiro/skills",
        ),
        Client("opencode", "OpenCode", (".opencode", "opencode.json", "opencode.jsonc")),
        Client("cline", "Cline", (".clinerules", ".cline"), (RuleFile(".clinerules/{name}.md"),)),
        Client(
            "antigravity",
            "Antigravity",
            (".agent", ".agents/rules", ".agents/workflows"),
            (RuleFile(".agents/rules/{name}.md", _ALWAYS_ON),),
        ),
        Client("amp", "Amp", (".amp",)),
        # Junie's own file hides the root AGENTS.md, so it is joined but never created.
        Client("junie", "Junie", (".junie",), (RuleFile(".junie/AGENTS.md", needs=".junie/AGENTS.md"),)),
    )
}
KITS = {"Spec Kit": ".specify", "OpenSpec": "openspec", "Kiro": ".kiro/specs", "GSD": ".planning"}


def detected_clients(project: Project) -> list[str]:
    return [
        client.id
        for client in CLIENTS.values()
        if any(os.path.lexists(project.root / sign) for sign in client.signs)
    ]


def detected_kits(project: Project) -> list[str]:
    return [kit for kit, folder in KITS.items() if (project.root / folder).is_dir()]


def clients_named(typed: Iterable[str]) -> list[str]:
    """The IDs for `--client` values: an ID or a product's name, several with commas, or `all`."""
    known = {
        "".join(words(name)): [client.id]
        for client in CLIENTS.values()
        for name in (client.id, client.name, *client.aliases)
    } | {"all": list(CLIENTS)}
    ids: list[str] = []
    for name in (name for value in typed for name in value.split(",")):
        key = "".join(words(name))
        if key not in known:
            guess = "".join(f"Did you mean {known[near][0]}? " for near in get_close_matches(key, known, 1))
            hint = f"{guess}Use one of: {', '.join(CLIENTS)}, all."
            raise SddError("unknown_client", f"There is no client called {name!r}", hint)
        ids += known[key]
    return ids
