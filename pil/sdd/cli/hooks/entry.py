"""Reading a hook call, and printing the reply."""

import json
import os
import sys

from sdd.cli.hooks import watch
from sdd.cli.hooks.calls import Call

DEADLINE_SECONDS = 8  # clients wait ten, and some then refuse the action


def run_alone(client: str, from_plugin: bool) -> int:
    """Answer as a whole process that never fails and never outlasts the client's patience."""
    try:
        respond(client, from_plugin, deadline=DEADLINE_SECONDS)
    except Exception as error:  # noqa: BLE001
        from sdd.core.escaping import for_terminal
        from sdd.core.redact import redact

        print(f"sdd: {redact(for_terminal(str(error)))}", file=sys.stderr)
    return 0


def respond(client: str | None, from_plugin: bool, folder: str = "", deadline: int = 0) -> None:
    call = Call(b"" if sys.stdin.isatty() else sys.stdin.buffer.read(), client, from_plugin, folder)
    may_be_allowed = call.can_allow and call.command.startswith("sdd ")
    is_plain_command = call.moment == "shell" and not (may_be_allowed or call.is_patch or call.read_paths())
    if not call.moment or (is_plain_command and watch.is_unwatched(call.folder, call.command)):
        return
    if deadline:
        from threading import Timer

        timer = Timer(deadline, os._exit, [0])
        timer.daemon = True
        timer.start()
    from sdd.cli.hooks.answer import answer
    from sdd.core.escaping import json_without_ci_commands
    from sdd.core.redact import redact_all

    if reply := answer(call):
        print(json_without_ci_commands(json.dumps(redact_all(reply))), flush=True)
