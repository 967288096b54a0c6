"""The ways in which grading stops, sorted by whose fault they are."""


class SlopegradeError(Exception):
    """An expected problem, whose message is complete without a traceback."""

    exit_code = 3


class UsageError(SlopegradeError):
    """The command was called wrongly, or a file given to it is wrong."""

    exit_code = 2


class UnreadableError(UsageError):
    """The submission cannot be graded. The message names the cause and the cure."""


class GraderError(SlopegradeError):
    """A fault of the course, the engine or the machine. It withholds the grade."""


class StudentError(AssertionError):
    """The student's code crashed, hung or is missing. It fails the check that called it."""


class Interrupted(KeyboardInterrupt):
    """The user pressed Ctrl-C, as opposed to a check raising KeyboardInterrupt."""


class BlockedError(Exception):
    """A check cannot run, because something it needs has already failed."""
