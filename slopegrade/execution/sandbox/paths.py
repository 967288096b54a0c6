"""Which files student code may read."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from slopegrade.execution.environment import package_folders

DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")

_SYSTEM = (
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/local/lib",
    "/usr/share/fonts", "/usr/local/share/fonts", "/usr/share/fontconfig", "/usr/share/locale", "/usr/share/zoneinfo",
    "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/nix/store",
    "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/fs/cgroup",
    "/System/Library", "/Library/Fonts", "/opt/homebrew/Cellar", "/usr/local/Cellar", "/private/var/db/dyld",
    "/private/var/db/timezone", "/usr/share/icu",
)  # fmt: skip


@cache
def installation() -> list[Path]:
    """The system's libraries and Python's. Not the whole of a prefix, which may be a home or a course folder."""
    prefixes = {sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix}
    paths = [
        *_SYSTEM,
        *(f"{prefix}/{part}" for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg", "Python")),
        *package_folders(),
        *(path for path in sys.path if path.endswith("lib-dynload")),
        sysconfig.get_path("stdlib"),
    ]
    return sorted({Path(path).resolve() for path in paths if os.access(path, os.F_OK)})


def readable(private: Iterable[str]) -> tuple[list[Path], list[Path]]:
    """The paths that may be read whole, and the folders that may only be listed because they hold a private one."""
    secrets = [Path(path) for path in private]
    found = list(_split(installation(), secrets))
    return [path for path, holds_secret in found if not holds_secret], [
        path for path, holds_secret in found if holds_secret
    ]


def _split(paths: Iterable[Path], secrets: list[Path]) -> Iterator[tuple[Path, bool]]:
    above_secrets = {parent for secret in secrets for parent in secret.parents}
    for path in paths:
        if path in secrets:
            continue
        yield path, path in above_secrets
        if path in above_secrets:
            # A link is left out: its target is judged on its own, and may be the secret itself.
            yield from _split((child for child in path.iterdir() if not child.is_symlink()), secrets)
