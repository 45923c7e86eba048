"""The health signals. They share the rule table with `check`, but only `intelligence health` runs them."""

from sdd.model.finding import Rule

# Worst first: among signals of one severity, this is the order on the screen.
RULES = (
    Rule(
        "unread_source",
        "error",
        "A source could not be read, so no signal covers it.",
        "Repair the file, or list it under sources.exclude in sdd.config.yaml.",
    ),
    Rule(
        "open_conflict",
        "error",
        "Two statements certainly contradict each other, and no human has ruled.",
        "Correct the wrong side, or rule on it: sdd conflicts resolve ID",
    ),
    Rule(
        "unvalidated_spec",
        "error",
        "Later work stands on a PRD or Tech Spec that is not approved, or failed validation.",
        "Save it and have a human approve it: sdd artifact save --name NAME --stage STAGE",
    ),
    Rule(
        "missing_artifact",
        "error",
        "A feature went past a stage without the document that its layout requires.",
        "Write it, starting from: sdd context build --name NAME --stage STAGE",
    ),
    Rule(
        "unmitigated_risk",
        "warning",
        "The same risk appears in several features, and none gives a mitigation.",
        "Write a mitigation beside the risk, in a feature or in the risk register.",
    ),
    Rule(
        "repeated_finding",
        "warning",
        "Reviews of several features report the same finding.",
        "Make it a rule: sdd promote ID",
    ),
    Rule(
        "missing_adr",
        "warning",
        "A feature made an architectural decision, and neither holds nor cites an ADR.",
        'Cite the ADR that covers it, or record one: sdd adr new "TITLE"',
    ),
    Rule(
        "missing_memory",
        "warning",
        "A reviewed or finished feature has no final memory.",
        "Write it: sdd artifact new --name NAME --stage memory",
    ),
    Rule(
        "memory_over_cap",
        "warning",
        "The memory tree is over one of its limits.",
        "See what to distil or archive: sdd memory status",
    ),
    Rule(
        "broken_reference",
        "warning",
        "A live document refers to a document, an ADR or a file that is not there.",
        "Point it at the right place, or remove it.",
    ),
    Rule(
        "stale_source",
        "warning",
        "A source changed after it was learned, or was superseded after it was promoted.",
        "Learn again: sdd intelligence learn --all",
    ),
    Rule(
        "unpromoted_pattern",
        "warning",
        "Several features state the same pattern, and no project-wide document does.",
        "Write it down once: sdd promote ID",
    ),
    Rule(
        "recurring_command",
        "warning",
        "Several features validate with the same command, and no project-wide document names it.",
        "Write it down once: sdd promote ID",
    ),
)
