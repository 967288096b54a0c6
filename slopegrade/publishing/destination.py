"""The folder that a release goes to. Only files that an earlier release wrote, and nobody changed, are replaced."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from slopegrade.course import Course
from slopegrade.errors import UsageError
from slopegrade.files import write_atomically
from slopegrade.publishing.order import Files
from slopegrade.text import listed

MANIFEST = ".slopegrade-release.json"
_ENGINE = Path(__file__).resolve().parents[1]


class Manifest(msgspec.Struct):
    audience: str
    files: dict[str, list[str]]  # the digests that a release gave each file: two, while one replaces another


class Destination:
    def __init__(self, folder: Path, audience: str, course: Course) -> None:
        self._folder = root = folder.resolve()
        self._manifest = _read_manifest(root) or Manifest(audience, {})
        inside = [_ENGINE, *(course.root / name for name in ("assignments", "graders", "reference"))]
        if root.exists() and not root.is_dir():
            raise UsageError(f"{folder} is a file. --out takes a folder.")
        if course.root.is_relative_to(root) or any(map(root.is_relative_to, inside)):
            raise UsageError(f"{folder} holds the course, or is a part of it. Release into a folder of its own.")
        for parent in (root, *root.parents):
            earlier = _read_manifest(parent)
            if earlier and earlier.audience != audience:  # solutions must never land in what students get
                raise UsageError(f"{parent} holds the release for {earlier.audience}. Give each a folder of its own.")

    def write(self, files: Files, replaces_all: bool) -> list[str]:
        """Write all the files or none. Returns those of the last release that `replaces_all` removed."""
        known = self._manifest.files
        if blocked := [name for name, content in files.items() if not self._is_free(name, content)]:
            names = listed([*blocked[:5], *([f"{len(blocked) - 5} more"] if blocked[5:] else [])])
            raise UsageError(
                f"In {self._folder}, the release would overwrite what it did not write, or what has changed since: "
                f"{names}. Move that away, or choose another folder. Nothing was written."
            )
        old = known.keys() - files.keys() if replaces_all else set()
        removed = sorted(name for name in old if (self._folder / name).is_file() and self._is_free(name))
        digests = {name: [_digest(content)] for name, content in files.items()}
        self._save(known | {name: known.get(name, []) + new for name, new in digests.items()})
        for name, content in files.items():
            write_atomically(self._folder / name, content)
        for name in removed:
            (self._folder / name).unlink()
            with suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (self._folder / parent).rmdir()
        self._save({name: each for name, each in known.items() if name not in old} | digests)
        return removed

    def _is_free(self, name: str, content: bytes | None = None) -> bool:
        path = self._folder / name
        if path.resolve() != path or not path.is_relative_to(self._folder) or any(map(Path.is_file, path.parents)):
            return False
        ours = [*self._manifest.files.get(name, []), *([] if content is None else [_digest(content)])]
        return not path.exists() or (path.is_file() and _digest(path.read_bytes()) in ours)

    def _save(self, files: dict[str, list[str]]) -> None:
        self._manifest.files = files
        write_atomically(self._folder / MANIFEST, msgspec.json.format(msgspec.json.encode(self._manifest)) + b"\n")


def _read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST
    try:
        return msgspec.json.decode(path.read_bytes(), type=Manifest) if path.is_file() else None
    except msgspec.DecodeError:
        raise UsageError(f"{path} is damaged. Restore it, or release into a new folder.") from None


def _digest(content: bytes) -> str:
    """Blind to line endings, which Git may change."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:24]
