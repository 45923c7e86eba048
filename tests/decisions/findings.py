"""The findings of `check` that come from the rules on decisions and the trace."""

from sdd.decisions import RULES


def found(project, *args):
    ours = {rule.id for rule in RULES}
    return [f for f in project.run("check", *args, "--json").json["findings"] if f["rule"] in ours]
