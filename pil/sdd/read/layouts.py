"""Where each kit keeps its files. A new layout or file name is a row here."""

import re
from functools import cache
from typing import NamedTuple

from sdd.core.text import words

KINDS = {
    "adr": "an architecture decision record",
    "rules": "AGENTS.md, CLAUDE.md, client rules, a constitution or steering",
    "idea": "an idea or brief",
    "prd": "a PRD, proposal or requirements document",
    "spec": "a SPEC.md or a living specification",
    "context": "a CONTEXT.md of locked decisions",
    "techspec": "a tech spec, design or plan",
    "research": "research behind a design",
    "contract": "a contract or data model",
    "tasks": "a task list or an executable plan",
    "execution": "an execution record or summary",
    "review": "a review, verification or QA report",
    "memory": "a feature's final memory",
    "note": "another file of a feature or memory tree",
    "map": "a traceability map",
    "promoted": "a promoted document",
    "project": "a description of the project or its code",
    "roadmap": "a roadmap",
    "semantic": "semantic memory",
    "episodic": "episodic memory",
    "procedural": "a skill or runbook",
    "raw": "a raw note",
    "compacted": "the synthesis of an archived note",
    "archived": "an archived original",
    "manifest": "a build manifest",
    "config": "sdd.config.yaml",
    "events": "another tool's event log",
}


class Layout(NamedTuple):
    name: str
    folder: str  # matches the end of a feature folder's path
    sign: str = ""  # if set, one of its files must match


LAYOUTS = (
    Layout("gsd", r"\.planning/(?:(?:[^/]++/){0,8}[^/]*phases|quick)/\d[^/]*"),
    Layout("kiro", r"\.kiro/specs/[^/]+"),
    Layout("openspec", r"openspec/changes/(?:archive/)?(?!archive$)[^/]+"),
    Layout("tasks", r"tasks/prd-[^/]+"),
    Layout("speckit", r"(?<!openspec/)specs/[^/]+", r"(?:spec|plan|tasks)\.md"),
)
STAGE_FILE = re.compile(
    r"(?:\d\d?[-_ .]+)?(?:idei?a|prd|tech[-_ ]?spec)\.md|\d\d?[-_ .]+(?:tasks|execution|review|memory)\.md"
    r"|context\.md",
    re.I,
)

# A feature's files by the words of their path, numbers dropped: (pattern, kind, stage). The first match wins.
_FEATURE_FILES = (
    (r"checklists .*", "note", "prd"),
    (r"discussion log", "note", "discuss"),
    (r"plan (?:review|check)", "note", "tasks"),
    (r"contracts .*|data model|(?:ui|ai) spec", "contract", "techspec"),
    (r"specs .*spec", "spec", "prd"),
    (r"idei?a|brief", "idea", "idea"),
    (r"prd|proposal|requirements|requisitos|bugfix", "prd", "prd"),
    (r"contexto?", "context", "discuss"),
    (r"tech ?spec|design", "techspec", "techspec"),
    (r"adrs?", "adr", "techspec"),
    (r"research|patterns|pesquisa", "research", "techspec"),
    (r"tasks?|tarefas?|plans plan.*", "tasks", "tasks"),
    (r"(?:.* )?summary|execution|execucao", "execution", "execution"),
    (
        r"(?:.* )?(?:review|revisao|verification)(?: .*)?|reviews .*|qa|uat|security|evidence",
        "review",
        "review",
    ),
    (r"memory|memoria|learnings|retrospective", "memory", "memory"),
    (r"quickstart|validation", "note", "techspec"),
    (r"refinement|refinamento", "note", "tasks"),
)
# The same word means another document in Spec Kit.
_AMBIGUOUS = {"plan": ("tasks", "tasks"), "spec": ("spec", "prd")}
_IN_SPECKIT = {"plan": ("techspec", "techspec"), "spec": ("prd", "prd")}

# Files outside features, by the end of their path.
_PROJECT_FILES = {
    "roadmap": r"\.planning/(?:ROADMAP|MILESTONES|milestones/[^/]+)\.md|\.kiro/steering/roadmap\.md",
    "rules": r"(?:AGENTS|CLAUDE|GEMINI)\.md|\.(?:cursor|windsurf|cline)rules"
    r"|(?:memory|\.specify)/constitution\.md|\.github/copilot-instructions\.md|\.junie/guidelines\.md"
    r"|openspec/project\.md|(?:\.\w+/(?:rules|steering|instructions)|\.clinerules)/(?!sdd[.-]).{0,300}\.mdc?",
    "procedural": r"\.\w+/skills/(?!sdd[/-])[^/]+/SKILL\.md",
    "spec": r"openspec/specs/.{0,300}\.md|\.planning/REQUIREMENTS\.md",
    "note": r"\.planning/STATE\.md",  # a running copy of what the phases say
    "research": r"\.planning/research/[^/]+\.md",
    "project": r"\.planning/(?:(?:codebase|todos/pending)/)?[^/]+\.md",
}
_PROJECT_FILE = re.compile(
    "(?:^|/)(?:" + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PROJECT_FILES.items()) + ")$", re.I
)
MANIFESTS = frozenset(("pyproject.toml", "package.json", "makefile", "justfile", "cargo.toml", "go.mod"))
ADR_FOLDERS = frozenset(
    ("adr", "adrs", "decisions", "decisoes", "decisões", "decision-records", "architecture-decisions")
)
_NUMBERED = re.compile(r"(?:adr[-_ ]?)?\d", re.I)
_NOT_ADR = re.compile(
    r"(?:adr[-_ ]?)?[\dx]*[-_ ]*(?:adr[-_ ])?(?:readme|_?index|toc|template|modelo|agents"
    r"|claude)(?:[-_.]\w+)?\.md",
    re.I,
)
KIT_FOLDERS = frozenset((".planning", ".kiro", ".specify", "openspec"))
FEATURE_FOLDERS = "docs/<feature>/, .planning/, specs/, openspec/, .kiro/, tasks/prd-*/"
OTHER_PLACES = "adr/, adrs/, decisions/, a memory tree, AGENTS.md, CLAUDE.md"
_LAYOUT = re.compile("(?:^|/)(?:" + "|".join(f"(?P<{row.name}>{row.folder})" for row in LAYOUTS) + ")$")
_SIGNS = {row.name: row.sign for row in LAYOUTS}


def kit_of(folder: str, files: list[str]) -> str:
    """The kit that this folder is a feature of, if any."""
    match = _LAYOUT.search(folder)
    name = (match and match.lastgroup) or ""
    if name and _SIGNS[name] and not any(re.fullmatch(_SIGNS[name], file, re.I) for file in files):
        return ""
    return name


def feature_file(inner: str, layout: str) -> tuple[str, str]:
    """The kind and stage of a Markdown file, from its path below the feature's folder."""
    return _feature_file(inner.lstrip("0123456789.-_ "), layout == "speckit")


@cache
def _feature_file(inner: str, speckit: bool) -> tuple[str, str]:
    name = " ".join(word for word in words(inner[:-3]) if not word[0].isdigit())
    if name in _AMBIGUOUS:
        return (_IN_SPECKIT if speckit else _AMBIGUOUS)[name]
    for pattern, kind, stage in _FEATURE_FILES:
        if re.fullmatch(pattern, name):
            return kind, stage
    if not speckit and inner.endswith(("-PLAN.md", "-SPEC.md")):
        return _AMBIGUOUS[name[-4:]]
    return ("tasks", "tasks") if inner.startswith("PLAN-") else ("note", "execution")


def project_file(path: str) -> str:
    match = _PROJECT_FILE.search(path)
    return (match and match.lastgroup) or ""


def is_adr(name: str, folder_name: str) -> bool:
    """Whether a Markdown file in or below an ADR folder is a record. Only `adr/` vouches for any name."""
    return not _NOT_ADR.fullmatch(name) and bool(_NUMBERED.match(name) or folder_name in ("adr", "adrs"))
