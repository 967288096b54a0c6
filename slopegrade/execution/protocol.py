"""What the grader and a kernel say to each other, beside the Jupyter protocol."""

import socket
import struct
from dataclasses import dataclass, field

from slopegrade.execution.channel import Channel

SERVE = "serve_request"  # the Jupyter message that ends the notebook's run and starts the checks' calls

# The kernel keeps this record in a file, so that the grader can tell which statement killed or hung it.
PROGRESS = struct.Struct("<qqc")  # cell, statement index, and the limit that it passed, if any
NO_LIMIT, MEMORY_LIMIT, FILE_LIMIT = b"-", b"m", b"f"
PROGRESS_FILE = "progress"
WORK_FOLDER = "work"


@dataclass(frozen=True)
class Confinement:
    """What a sandbox must keep from the kernel."""

    private: list[str]  # files and folders, wherever they lie
    probes: list[str]  # private files that the canary tries to open
    mechanisms: tuple[str, ...] = ("landlock", "user", "seatbelt")  # the first that this machine offers is used


@dataclass(frozen=True)
class Setup:
    """The grader's first message to a kernel."""

    scratch: str
    key: bytes
    confinement: Confinement | None
    memory_bytes: int
    file_bytes: int
    returned_bytes: int
    output_chars: int
    graded: list[str] = field(default_factory=list)
    usage: dict[str, list[str]] = field(default_factory=dict)  # the attributes that graded code takes from each name
    is_stateless: bool = False  # whether checks can share the kernel, with no fork for each


@dataclass(frozen=True)
class Greeting:
    """The kernel's first message. It comes before any student code has run, so it can be trusted."""

    connection: dict[str, str | int]
    mechanism: str
    guards: dict[str, bool]


@dataclass(frozen=True)
class Failure:
    """An exception in the student's code."""

    kind: str
    message: str
    frames: list[tuple[int | str, int, str]] = field(default_factory=list)  # cell or helper file, line, function
    missing: str = ""  # the name or module that was not found
    printed: str = ""


# The kinds of Failure that are no exception of the student's.
UNDEFINED, NOT_CALLABLE, NOT_PLAIN, BAD_REQUEST = "<undefined>", "<not callable>", "<not plain>", "<bad request>"


def channel_over(connection: socket.socket) -> Channel:
    """A channel that keeps the socket open until it is closed itself."""
    return Channel(connection.makefile("rb"), connection.makefile("wb"))
