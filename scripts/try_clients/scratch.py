"""A throw-away home and project, in which each client talks to the scripted model and reports to nobody."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from model import Model, ToolCall

REPO = Path(__file__).resolve().parents[2]
SECONDS = 300
GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "telemetry": {"enabled": False},
    "tools": {"useRipgrep": False},
}
CODEX_CONFIG = """\
check_for_update_on_startup = false
model = "scripted"
project_doc_fallback_filenames = ["CLAUDE.md"]
model_provider = "local"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { apps = false, remote_plugin = false }
model_providers.local = { name = "local", base_url = "URL/v1", wire_api = "responses" }
[projects."PROJECT"]
trust_level = "trusted"
"""
QUIET = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    "COPILOT_AUTO_UPDATE": "false",
    "COPILOT_OFFLINE": "true",
    "DO_NOT_TRACK": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENSPEC_NO_UPDATE_CHECK": "1",
    "OPENSPEC_TELEMETRY": "0",
    "npm_config_offline": "true",
}
# How each client runs one prompt with nobody to ask, and its shell tool with that tool's argument.
HEADLESS = {
    "claude": (["claude", "--permission-mode", "default", "-p"], "Bash", "command"),
    "codex": (["codex", "exec"], "exec_command", "cmd"),
    "copilot": (["copilot", "-p"], "bash", "command"),
    "gemini": (["gemini", "-m", "gemini-2.5-pro", "-p"], "run_shell_command", "command"),
    "opencode": (["opencode", "run", "-m", "anthropic/claude-sonnet-4-5"], "bash", "command"),
}
# The flags that let each client run any tool unasked. Codex runs a hook only once a person has accepted it,
# for which its second flag stands.
UNASKED = {
    "claude": "--allowedTools Bash,Read,Write,Agent",
    "codex": "--sandbox danger-full-access --dangerously-bypass-hook-trust",
    "copilot": "--allow-all-tools",
    "gemini": "--yolo",
    "opencode": "",
}


class Scratch:
    def __init__(self, folder: Path, model: Model) -> None:
        self.model, self.folder = model, folder
        self.home, self.project = folder / "home", folder / "project"
        shutil.copytree(REPO / "examples/toolshed", self.project, ignore=lambda *_: [".sdd"])
        codex = CODEX_CONFIG.replace("URL", model.url).replace("PROJECT", str(self.project))
        trusted = {str(self.project): {"hasTrustDialogAccepted": True}}
        provider = {"anthropic": {"options": {"baseURL": f"{model.url}/v1"}}}
        for path, text in {
            ".claude.json": json.dumps({"projects": trusted}),
            ".codex/config.toml": codex,
            ".config/opencode/opencode.json": json.dumps({"provider": provider, "share": "disabled"}),
            ".copilot/config.json": json.dumps({"trusted_folders": [str(self.project)]}),
            ".gemini/settings.json": json.dumps(GEMINI_SETTINGS),
            ".gitconfig": "[user]\nname = Trial\nemail = trial@example.com\n",
        }.items():
            (self.home / path).parent.mkdir(parents=True, exist_ok=True)
            (self.home / path).write_text(text)
        # Nothing else is inherited, so that no client finds a key or a user's own settings.
        self.env = QUIET | {
            "HOME": str(self.home),
            "SHELL": "/bin/bash",
            "ANTHROPIC_API_KEY": "unused",
            "ANTHROPIC_BASE_URL": model.url,
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_PROVIDER_API_KEY": "unused",
            "COPILOT_PROVIDER_BASE_URL": model.url,
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "GEMINI_API_KEY": "unused",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GOOGLE_GEMINI_BASE_URL": model.url,
        }
        self.offer_sdd(True)
        self.run("git", "init", "-q")

    def offer_sdd(self, offered: bool) -> None:
        """Put sdd on the PATH of the clients, or take it off."""
        folders = [each for each in os.get_exec_path() if not shutil.which("sdd", path=each)]
        self.env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent)] * offered + folders)
        # Codex starts a login shell.
        (self.home / ".profile").write_text(f"export PATH={shlex.quote(self.env['PATH'])}\n")

    def write(self, path: str, text: str) -> None:
        (self.project / path).parent.mkdir(parents=True, exist_ok=True)
        (self.project / path).write_text(text)

    def has(self, path: str) -> bool:
        return (self.project / path).exists()

    def run(self, *command: str | Path, expect: int | None = 0, cwd: str = "", answers: str = "") -> str:
        # A file, as some of the clients exit before they have flushed a pipe.
        with tempfile.TemporaryFile() as out:
            done = subprocess.run(
                command,
                cwd=self.project / cwd,
                env=self.env,
                input=answers.encode(),
                stdout=out,
                stderr=subprocess.PIPE,
                timeout=SECONDS,
            )
            out.seek(0)
            printed = out.read().decode()
        with open(self.folder / "log", "a") as log:
            log.write(f"$ {command}\n{printed}{done.stderr.decode()}\n")
        if expect not in (None, done.returncode):
            raise RuntimeError(f"{command} exited {done.returncode}:\n{printed}{done.stderr.decode()}")
        return printed

    def source(self) -> Path:
        """This repository's files as a user would clone them, uncommitted changes included."""
        copy = self.folder / "sdd"
        for path in self.run("git", "-C", REPO, "ls-files", "-co", "--exclude-standard").splitlines():
            if (REPO / path).is_file():
                (copy / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(REPO / path, copy / path)
        return copy

    def propose(self, *arguments: str) -> str:
        return str(json.loads(self.run("sdd", *arguments, "--json", expect=3))["proposal"]["id"])

    def install(self, *options: str) -> None:
        self.run("sdd", "approve", self.propose("install", *options), "--yes")

    def approvals(self) -> int:
        return len(list(self.project.glob("**/ledger/*.json")))

    def chat(self, client: str, prompt: str, *steps: str | ToolCall, flags: str = "", cwd: str = "") -> str:
        """One session, in which the model runs each shell command or tool. Returns all that it was told."""
        start, tool, argument = HEADLESS[client]
        about = {} if client == "codex" else {"description": "A step"}
        self.model.calls = [
            ToolCall(tool, {argument: step, **about}) if isinstance(step, str) else step for step in steps
        ]
        self.model.prompt = "" if prompt.startswith("/") else prompt  # a client expands a slash command
        self.model.stops = 0
        self.model.last_request = self.model.to_subagents = ""
        self.run(*start, prompt, *flags.split(), expect=None, cwd=cwd)
        (self.folder / "request.json").write_text(self.model.last_request)
        if self.model.calls or not self.model.last_request:
            raise RuntimeError(f"{client} did not play the script to its end; see {self.folder}/log")
        return self.model.last_request
