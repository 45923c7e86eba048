"""The rules about CONTEXT.md, decision coverage and the requirement trace."""

from sdd.model.finding import Rule

UNREADABLE = Rule(
    "decisions-unreadable",
    "error",
    "The decisions, or a plan, cannot be read.",
    "Put the decisions between <decisions> and </decisions>, each as `- **D-01:** text`.",
)
NO_IDS = Rule(
    "decisions-without-ids",
    "error",
    "No decision in a block has an ID, so none can be traced.",
    "Start each decision with `- **D-NN:**`, and cite that ID in a task.",
)
LOOSE = Rule(
    "decision-without-id",
    "warning",
    "A plain bullet stands beside decisions that have IDs.",
    "Give it the next D-NN if it binds the plan; else move it to <specifics>.",
)
DUPLICATE = Rule(
    "decision-duplicate", "error", "Two decisions share an ID.", "Give the later one the next free number."
)
UNCOVERED = Rule(
    "decision-uncovered",
    "error",
    "No task cites a locked decision.",
    "Cite the ID in the task that delivers it, or add that task.",
)
OUTSIDE_TASK = Rule(
    "decision-outside-task",
    "warning",
    "Only a plan's objective, must-haves or reading list cites a decision.",
    "Cite the ID in the action of the task that delivers it.",
)
DECLINED = Rule(
    "decision-declined",
    "error",
    "A plan says that it will not deliver a decision.",
    "Plan the decision in full, or ask the human to change it with `sdd decisions capture`.",
)
REDUCED = Rule(
    "decision-reduced",
    "error",
    "A plan delivers only part of a decision, or a stand-in for it.",
    "Plan the decision in full, or ask the human to split it with `sdd decisions capture`.",
)
HANDED_ON = Rule(
    "decision-handed-on",
    "warning",
    "One task leaves a decision unfinished and another takes it up.",
    "Make sure that the other task delivers all of it.",
)
IN_DOUBT = Rule(
    "decision-in-doubt",
    "warning",
    "A plan's wording may shrink a decision or build a deferred idea, but does not plainly say so.",
    "Read the task beside CONTEXT.md. If they differ, mend the task or ask the human.",
)
PLAN_COPY = Rule(
    "plan-copy",
    "warning",
    "A file is named as a spare copy of a plan, so it covers nothing.",
    "Delete the copy, or give it a plan's name of its own.",
)
DEFERRED_BUILT = Rule(
    "deferred-built",
    "error",
    "A task builds an idea that was deferred.",
    "Take it out of the task, or ask the human to make it a decision with `sdd decisions capture`.",
)
NO_REFS = Rule(
    "context-refs-missing",
    "warning",
    "<canonical_refs> is missing or empty.",
    "List each spec and ADR by its full path in <canonical_refs>, or say there: No external specs.",
)
BROKEN_REF = Rule(
    "context-ref-broken",
    "error",
    "A canonical reference names a path that does not exist.",
    "Give the file's full path from the project's root, or remove the entry.",
)
UNLISTED_ADR = Rule(
    "context-adr-unlisted",
    "warning",
    "A decision names an ADR that the canonical references do not list.",
    "Add the ADR's full path to <canonical_refs>.",
)
SPEC_LOCK = Rule(
    "context-spec-lock",
    "error",
    "<spec_lock> is missing, has no SPEC.md, or miscounts its requirements.",
    "Run `sdd decisions capture --refresh` to write the lock from the SPEC.md.",
)
REPEATED = Rule(
    "context-repeats-spec",
    "warning",
    "A decision repeats a requirement of the SPEC.md.",
    "Keep the what in the SPEC.md, and record only the how as a decision.",
)
HEADER = Rule(
    "context-header",
    "warning",
    "The header lacks its title, date or status, or the file has frontmatter.",
    "Start with `# Phase N: Name - Context`, `**Gathered:** YYYY-MM-DD`, `**Status:** Ready for planning`.",
)
FOOTER = Rule(
    "context-footer",
    "warning",
    "The footer is missing, or names another phase.",
    "End with `---`, `*Phase: FOLDER*` and `*Context gathered: YYYY-MM-DD*`.",
)
NO_TASK = Rule(
    "requirement-without-task",
    "warning",
    "No task cites a requirement.",
    "Cite the requirement's ID in the task that delivers it, or add that task.",
)
NO_EVIDENCE = Rule(
    "criterion-without-evidence",
    "warning",
    "The review gives no evidence for an acceptance criterion.",
    "In the review, put the command, test or file that proves it beside the criterion's ID.",
)
NOT_READY = Rule(
    "review-not-ready",
    "warning",
    "The review says that the work is not ready, or that a criterion is not met.",
    "Finish the work, with new tasks if it is large; then check it again and update the review.",
)

RULES = tuple(rule for rule in list(globals().values()) if isinstance(rule, Rule))
IN_CONFLICT = "it holds an unresolved merge conflict"
FINISH_MERGE = "Finish the merge."
MEND_MARKDOWN = "Mend the Markdown at this line."
