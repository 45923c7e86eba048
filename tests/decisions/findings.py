"""The findings of `check` that come from the rules on decisions and the trace."""

OURS = ("decision", "deferred-", "plan-copy", "context-", "requirement-", "criterion-", "review-")


def found(project, *args):
    findings = project.run("check", *args, "--json").json["findings"]
    return [f for f in findings if f["rule"].startswith(OURS) and f["rule"] != "decision-broken"]
