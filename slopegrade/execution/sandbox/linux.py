"""Linux: Landlock, or a user of its own where root has no Landlock. Either comes with a seccomp filter."""

import builtins
import ctypes
import os
import signal
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope

from slopegrade.execution.protocol import Confinement
from slopegrade.execution.sandbox import paths, syscalls

_libc = ctypes.CDLL(None, use_errno=True)
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 36, 38
_CAPABILITY_VERSION_3, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2
# Distributions give none of these ids to people, and a rootless container still maps them.
_SPARE_USERS = range(60_600, 64_000)

_OWN_STATUS = ("maps", "stat", "statm", "status", "cgroup")
_READ = AccessFs.READ_FILE | AccessFs.EXECUTE


def adopt_orphans() -> None:
    _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def die_with_parent() -> None:
    _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def prepare() -> None:
    paths.installation()
    syscalls.prepare(_landlock_version())


@cache
def _landlock_version() -> int:
    try:
        return landlock.get_abi_version()
    except (landlock.LandlockError, OSError):
        return 0


def _enter_landlock(confinement: Confinement, scratch: Path) -> str:
    version = landlock.ABIVersion(_landlock_version())
    if not version:
        return ""
    everything = get_supported_fs(version)
    attributes = landlock.RulesetAttr()
    attributes.handled_access_fs = everything
    attributes.handled_access_net = get_supported_net(version)
    attributes.scoped = get_supported_scope(version)
    ruleset = landlock.create_ruleset(attributes)
    whole, listed = paths.readable(confinement.private)
    rules = [
        *((path, _READ | AccessFs.READ_DIR if path.is_dir() else _READ) for path in whole),
        *((path, AccessFs.READ_DIR) for path in listed),
        *((Path(device), AccessFs.READ_FILE | AccessFs.WRITE_FILE) for device in paths.DEVICES),
        *((Path(f"/proc/{os.getpid()}/{name}"), AccessFs.READ_FILE) for name in _OWN_STATUS),
        (scratch, everything & ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_FIFO)),
    ]
    for path, access in rules:
        with suppress(FileNotFoundError, PermissionError):
            rule = landlock.PathBeneathAttr()
            rule.allowed_access, rule.parent_fd = access, os.open(path, os.O_PATH)
            landlock.add_rule(ruleset, rule)
            os.close(rule.parent_fd)
    _libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)
    _share_own_status()
    if os.geteuid() == 0:
        _give_up_root_powers()
    return f"Landlock (ABI {version}){_filter_system_calls(version)}"


def _share_own_status() -> None:
    """Let a forked copy read the kernel's entries in /proc in place of its own, for which no rule can exist yet.

    scikit-learn fails without them. The rest of /proc stays closed, because it shows other processes' arguments.
    """
    kernel, real_open = os.getpid(), builtins.open

    @wraps(real_open)
    def redirecting_open(file: Any, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(file, str) and file.startswith(("/proc/self/", f"/proc/{os.getpid()}/")):
            file = f"/proc/{kernel}/{file.split('/', 3)[3]}"
        return real_open(file, *arguments, **keywords)

    vars(builtins)["open"] = redirecting_open


def _give_up_root_powers() -> None:
    """All but reading other users' files, which Landlock still limits, since Python may belong to one of them."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    for kept in (_CAP_DAC_READ_SEARCH, 0):  # a container may not have granted even that
        if _libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept, 0, 0, 0, 0)) == 0:
            return
    raise OSError(ctypes.get_errno(), "cannot give up root's capabilities")


def _enter_user(confinement: Confinement, scratch: Path) -> str:
    if os.geteuid() != 0:
        return ""
    user = _SPARE_USERS[os.getpid() % len(_SPARE_USERS)]  # so that kernels running at once cannot reach each other
    try:
        for path in (scratch, *scratch.rglob("*")):
            os.chown(path, user, user)
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    except OSError:
        return ""
    os.umask(0o077)
    _libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    return f"a separate user{_filter_system_calls(0)}"


def _filter_system_calls(landlock_version: int) -> str:
    return " and seccomp" if syscalls.restrict(landlock_version) else ""


MECHANISMS = {"landlock": _enter_landlock, "user": _enter_user}
