"""What the installer's tests share."""

RECORD = ".agents/sdd/installed.json"
REVIEW = ".agents/skills/sdd-review/SKILL.md"
START, END = "<!-- sdd:rules:start -->", "<!-- sdd:rules:end -->"


def notes(result):
    return {(note["id"], note["path"]): note["message"] for note in result["notes"]}
