"""The seccomp filter, for what Landlock and file permissions leave open."""

import errno
import os
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from seccompy import Action, ArgCmp, CmpOp, Filter, action_supported

Rule = tuple[str, int, list[ArgCmp]]  # system calls, the error that they get, and when

_INT = 0xFFFF_FFFF  # the kernel ignores the upper half of an int argument, so a filter must too
_CLONE_NEWUSER, _F_SETOWN, _F_SETOWN_EX, _F_SETLEASE = 0x1000_0000, 8, 15, 1024
_FIOSETOWN, _SIOCSPGRP, _FS_IOC_SETFLAGS, _FS_IOC_FSSETXATTR = 0x8901, 0x8902, 0x4008_6602, 0x401C_5820
_SOCKET_TYPE = 0xF

_FORBIDDEN = """
    connect ptrace process_vm_readv process_vm_writev process_madvise pidfd_getfd kcmp perf_event_open bpf userfaultfd
    unshare setns mount umount2 pivot_root chroot open_tree move_mount fsopen fsmount open_by_handle_at syslog
    add_key request_key keyctl shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl
    mq_open mq_unlink inotify_init inotify_init1 fanotify_init migrate_pages move_pages
    setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat file_setattr
"""
# Libraries fall back on an older call, which can be filtered or counted.
_ABSENT = "clone3 io_uring_setup io_uring_enter io_uring_register memfd_create memfd_secret openat2"
# These report success and do nothing, since ordinary code such as shutil.copy uses them.
_IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat setsid setpgid
    setpriority ioprio_set sched_setaffinity sched_setparam sched_setscheduler sched_setattr
"""


class _NativeFilter(Filter):
    """Also refuses x86-64's x32 calls: the same calls under other numbers, which would match no rule."""

    @property
    def program(self) -> bytes:
        load_number, jump_if_at_least, answer, x32 = 0x20, 0x35, 0x06, 0x4000_0000
        steps = [(load_number, 0, 0, 0), (jump_if_at_least, 0, 1, x32), (answer, 0, 0, Action.ERRNO | errno.ENOSYS)]
        return b"".join(struct.pack("HBBI", *step) for step in steps) + super().program


def prepare(landlock_version: int) -> None:
    with suppress(OSError):
        action_supported(Action.ERRNO)  # finds the C library, which takes a subprocess
        _filter(landlock_version).program  # noqa: B018 (compiled on first use)


def restrict(landlock_version: int) -> bool:
    """Install the filter, and say whether the machine took it."""
    try:
        _filter(landlock_version).load()
        if landlock_version < 6:
            _compiled(_signal_rules(os.getpid())).load()
    except OSError:
        return False
    return True


@cache
def _filter(landlock_version: int) -> Filter:
    return _compiled(_rules(landlock_version))


def _rules(landlock_version: int) -> Iterator[Rule]:
    yield _FORBIDDEN, errno.EPERM, []
    yield _ABSENT, errno.ENOSYS, []
    yield _IGNORED, 0, []
    yield "fallocate", errno.EOPNOTSUPP, []
    # Only local stream sockets, on which the kernel listens. A datagram socket could send without connecting.
    yield "socket socketpair", errno.EPERM, [ArgCmp(0, CmpOp.NE, socket.AF_UNIX)]
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        yield "socket socketpair", errno.EPERM, [_masked(1, kind, _SOCKET_TYPE)]
    yield "prlimit64", errno.EPERM, [ArgCmp(0, CmpOp.NE, 0)]
    yield "clone", errno.EPERM, [_masked(0, _CLONE_NEWUSER, _CLONE_NEWUSER)]
    for command in (_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE):
        yield "fcntl", errno.EPERM, [_masked(1, command)]
    for command in (_FIOSETOWN, _SIOCSPGRP, _FS_IOC_SETFLAGS, _FS_IOC_FSSETXATTR):
        yield "ioctl", errno.EPERM, [_masked(1, command)]
    if landlock_version < 3:  # before it, Landlock lets a process empty any file that it may read
        yield "truncate", errno.EPERM, []
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            for call, flags in (("open", 1), ("openat", 2)):
                yield call, errno.EPERM, [_masked(flags, os.O_TRUNC | mode, os.O_TRUNC | os.O_ACCMODE)]


def _signal_rules(own_pid: int) -> Iterator[Rule]:
    yield "kill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", errno.EPERM, [ArgCmp(0, CmpOp.NE, own_pid)]
    yield "tkill pidfd_send_signal", errno.EPERM, []


def _masked(index: int, value: int, mask: int = _INT) -> ArgCmp:
    return ArgCmp(index, CmpOp.MASKED_EQ, value, mask)


def _compiled(rules: Iterator[Rule]) -> Filter:
    compiled = _NativeFilter(default=Action.ALLOW)
    for calls, error, conditions in rules:
        for call in calls.split():
            with suppress(ValueError):  # this processor has no such call
                compiled.errno(call, error, args=conditions)
    return compiled
