"""A small working course, for an author to start from."""

import secrets
from pathlib import Path

from slopegrade.errors import UsageError
from slopegrade.files import write_atomically
from slopegrade.publishing.templating import fill_folder


def write_new_course(folder: Path) -> list[str]:
    """Returns the names of its files. Nothing is written if one of them exists."""
    files = fill_folder("course", seed=10**17 + secrets.randbelow(8 * 10**17))  # too long to search for
    for path in (folder / name for name in files):
        for obstacle in [path] if path.exists() or path.is_symlink() else filter(Path.is_file, path.parents):
            raise UsageError(f"{obstacle} exists already, so nothing was written. Choose a new folder.")
    for name, content in files.items():
        write_atomically(folder / name, content)
    return list(files)
