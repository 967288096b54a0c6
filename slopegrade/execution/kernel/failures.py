"""Describing an exception by the student's own frames."""

import re
import traceback
from pathlib import Path

from slopegrade.execution.protocol import Failure

_FRAMES = 6
_CELL = re.compile(r"<cell (\d+)>")


def cell_file_name(number: int) -> str:
    return f"<cell {number}>"


def describe(error: BaseException, work: Path, limit: int, printed: str = "") -> Failure:
    frames: list[tuple[int | str, int, str]] = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = frame.f_code.co_filename
        if cell := _CELL.fullmatch(file):
            frames.append((int(cell[1]), line or 0, frame.f_code.co_name))
        elif file.startswith(str(work)):
            frames.append((file[len(str(work)) + 1 :], line or 0, frame.f_code.co_name))
    try:
        message = str(error)[:limit].encode(errors="replace").decode()
    except Exception:
        message = ""
    missing = error.name if isinstance(error, NameError | ModuleNotFoundError) else None
    return Failure(
        kind=type(error).__name__[:100],
        # The folder's name and objects' addresses differ from run to run.
        message=re.sub(r" at 0x[0-9a-f]+", "", message.replace(str(work), ".").replace(str(work.parent), "..")),
        frames=list(dict.fromkeys(frames))[-_FRAMES:],
        missing=str(missing or "")[:100],
        printed=printed,
    )
