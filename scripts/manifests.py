"""Write the plugin and extension manifests from the package's version, description and tables.

python scripts/manifests.py
"""

import json
import tomllib
from pathlib import Path
from typing import Any

import yaml

from sdd import __version__
from sdd.core.knowledge import table
from sdd.workflow.install.clients import hook_settings
from sdd.workflow.install.contents import kit_steps

REPO = Path(__file__).parent.parent
DESCRIPTION = tomllib.loads((REPO / "pyproject.toml").read_text("utf-8"))["project"]["description"]
ABOUT = {"name": "sdd", "version": __version__, "description": DESCRIPTION}


def manifests() -> dict[str, str]:
    """Each file's text, by its path."""
    as_json = {
        ".claude-plugin/marketplace.json": {
            "name": "sdd",
            "description": DESCRIPTION,
            "owner": {"name": "sdd"},
            "plugins": [{"name": "sdd", "source": "./", "description": DESCRIPTION}],
        },
        # Not hooks/hooks.json, which several clients load and each reads in its own way.
        ".claude-plugin/plugin.json": ABOUT | {"hooks": "./.claude-plugin/hooks.json"},
        ".claude-plugin/hooks.json": _hooks("claude"),
        ".agents/plugins/marketplace.json": {"name": "sdd", "plugins": [_codex_entry()]},
        ".codex-plugin/plugin.json": ABOUT | {"skills": "./skills/", "hooks": "./.codex-plugin/hooks.json"},
        ".codex-plugin/hooks.json": _hooks("codex"),
        "gemini-extension.json": ABOUT | {"contextFileName": "rules/workflow.md"},
        "companion/sdd/capability.json": _gsd_capability(),
    }
    texts = {path: json.dumps(data, indent=2) + "\n" for path, data in as_json.items()}
    return texts | {"companion/extension.yml": yaml.safe_dump(_speckit_extension(), sort_keys=False)}


def _hooks(client: str) -> dict[str, Any]:
    settings = hook_settings(client, table("clients")[client]["hooks"], " --plugin")
    return {"hooks": {setting.keys[-1]: [setting.value] for setting in settings}}


def _codex_entry() -> dict[str, Any]:
    return {
        "name": "sdd",
        "source": {"source": "local", "path": "./"},
        "policy": {"installation": "AVAILABLE", "authentication": "ON_INSTALL"},
        "category": "Coding",
    }


def _speckit_extension() -> dict[str, Any]:
    command = "speckit.sdd.context"
    steps = kit_steps()["kits"]["speckit"]["steps"]
    return {
        "schema_version": "1.0",
        "extension": {"id": "sdd", **ABOUT},
        "requires": {"speckit_version": ">=1.2"},
        "provides": {"commands": [{"name": command, "file": "skills/sdd-companion/SKILL.md"}]},
        "hooks": {f"before_{step}": {"command": command, "optional": False} for step in steps},
    }


def _gsd_capability() -> dict[str, Any]:
    kit = kit_steps()["kits"]["gsd"]
    contributions = [
        {
            "point": step["point"],
            "into": step["into"],
            "fragment": {"inline": kit_steps()["instruction"].format(stage=step["stage"], name=kit["name"])},
            "produces": [],
            "consumes": [],
            "onError": "skip",
        }
        for step in kit["steps"]
    ]
    return {
        "id": "sdd",
        "role": "feature",
        "version": __version__,
        "title": "sdd",
        "description": DESCRIPTION,
        "tier": "full",
        "engines": {"gsd": ">=1.14.0"},
        "runtimeCompat": {"supported": ["*"], "unsupported": []},
        "config": {},
        **{unused: [] for unused in ("requires", "skills", "agents", "hooks", "steps", "gates")},
        "contributions": contributions,
    }


if __name__ == "__main__":
    for path, text in manifests().items():
        (REPO / path).parent.mkdir(parents=True, exist_ok=True)
        (REPO / path).write_text(text, "utf-8", newline="\n")
