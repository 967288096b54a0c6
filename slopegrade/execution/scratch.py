"""A kernel's own folder: the only place where it may write."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

MAX_ENTRIES = 5_000
_MAX_SOCKET_FOLDER = 60  # the kernel's sockets live in it, and a socket's path is limited to about 100 bytes
_SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm")


def new_scratch_path() -> Path:
    """A name for a scratch folder. Whoever will remove the folder makes it, so that a killed grader leaves none."""
    parent = Path(tempfile.gettempdir()).resolve()
    if os.name == "posix" and len(os.fsencode(parent)) > _MAX_SOCKET_FOLDER:
        parent = Path("/tmp").resolve()
    return parent / f"slopegrade-{os.urandom(6).hex()}"


def fill_scratch(scratch: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):  # a helper that clashes with the data
            for folder in reversed(Path(name).parents[:-1]):
                (scratch / folder).mkdir(exist_ok=True)
            (scratch / name).write_bytes(content)


def is_within(scratch: Path, limit: int) -> bool:
    """Whether the folder holds at most `limit` bytes, in a number of files that can be counted quickly."""
    size = entries = 0
    folders = [str(scratch)]
    while folders:
        try:
            with os.scandir(folders.pop()) as listing:
                for entry in listing:
                    entries += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    if size > limit or entries > MAX_ENTRIES:
                        return False
        except (FileNotFoundError, NotADirectoryError):  # removed while we looked
            continue
        except OSError:  # a folder that cannot be listed could hide anything
            return False
    return True


def remove_scratch(scratch: Path) -> None:
    if os.name == "posix" and scratch.exists() and (owner := scratch.stat().st_uid) != os.geteuid():
        _remove_files_of(owner)
    with suppress(RecursionError):
        shutil.rmtree(scratch, ignore_errors=True)
    if os.name == "posix" and scratch.exists():  # nested past Python's limit, or made unreadable
        subprocess.run(["chmod", "-R", "u+rwx", scratch], check=False)
        subprocess.run(["rm", "-rf", scratch], check=False)


def _remove_files_of(user: int) -> None:
    """A kernel that is confined only by its user id can write wherever anyone can."""
    folders = [folder for folder in _SHARED_FOLDERS if Path(folder).is_dir()]
    command = ["find", *folders, "-xdev", "-mindepth", "1", "-uid", str(user), "-delete"]
    subprocess.run(command, check=False, stderr=subprocess.DEVNULL)
