"""The one expected-error type, and the exit codes."""

FAILED = 1
BAD_INPUT = 2
NEEDS_HUMAN = 3


class SddError(Exception):
    """A problem that the user can fix: `message` names the file and the cause, `hint` the fix."""

    def __init__(self, code: str, message: str, hint: str, exit_code: int = BAD_INPUT) -> None:
        super().__init__(code, message, hint, exit_code)
        self.code = code
        self.message = message
        self.hint = hint
        self.exit_code = exit_code

    def __str__(self) -> str:
        return self.message
