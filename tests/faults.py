"""Failing the Nth step that touches the disk: with an error, or as a killed process would stop."""

import errno
import os
from contextlib import contextmanager

import pytest

STEPS = ("replace", "fsync", "unlink", "mkdir", "rmdir", "chmod")
KILLED = 137


class Fault:
    def __init__(self, step, how):
        self.left, self.how, self.struck = step, how, False

    def wrap(self, name):
        real = getattr(os, name)

        def step(*args, **options):
            self.left -= 1
            if self.left == -1:
                self.struck = True
                if self.how == "kill":
                    os._exit(KILLED)
                if self.how == "interrupt":
                    raise KeyboardInterrupt
            # A disk that stays full still lets files be renamed and deleted.
            still_full = self.how == "full" and self.struck and name in ("fsync", "mkdir")
            if self.left == -1 or still_full or (self.how == "dead" and self.struck):
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*args, **options)

        return step


@contextmanager
def failing(step, how):
    """`how`: once, full (from then on), dead (every later step fails), interrupt or kill."""
    fault = Fault(step, how)
    with pytest.MonkeyPatch.context() as patch:
        for name in STEPS:
            patch.setattr(os, name, fault.wrap(name))
        yield fault


def killed_at(step, action):
    """Run `action` in a child that dies at that step, with no clean-up. False if it finished first."""
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    if (child := os.fork()) == 0:
        code = 1
        try:
            with failing(step, "kill"):
                action()
            code = 0
        finally:
            os._exit(code)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, KILLED)
    return code == KILLED
