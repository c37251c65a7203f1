"""Runs a command as on a kernel with no Landlock, in a container that allows no namespaces.

python benchmarks/without_landlock.py [--also ptrace] [--as-user UID] COMMAND...
"""

import argparse
import ctypes
import errno
import os
import platform
import struct
from collections.abc import Sequence

# System call numbers on x86-64 and on arm64.
_NUMBERS = {
    "landlock_create_ruleset": (444, 444),
    "landlock_add_rule": (445, 445),
    "landlock_restrict_self": (446, 446),
    "clone3": (435, 435),
    "clone": (56, 220),
    "unshare": (272, 97),
    "setns": (308, 268),
    "mount": (165, 40),
    "chroot": (161, 51),
    "pivot_root": (155, 41),
    "pidfd_getfd": (438, 438),
    "process_vm_readv": (310, 270),
    "ptrace": (101, 117),
    "seccomp": (317, 277),
}
_ABSENT = ("landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self", "clone3")
_DENIED = ("unshare", "setns", "mount", "chroot", "pivot_root", "pidfd_getfd", "process_vm_readv")
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_ALLOW, _FAIL, _ANY_NAMESPACE, _FIRST_ARGUMENT = 0x7FFF0000, 0x50000, 0x7E020000, 16
_NO_NEW_PRIVILEGES, _SET_SECCOMP, _FILTER = 38, 22, 2


def refuse(also: Sequence[str] = ()) -> None:
    """From now on those calls fail, in this thread and in all that it starts."""
    number = {name: both[platform.machine() != "x86_64"] for name, both in _NUMBERS.items()}
    steps = [(_LOAD, 0, 0, 0)]
    for name in (*_ABSENT, *_DENIED, *also):
        error = errno.ENOSYS if name in _ABSENT else errno.EPERM
        steps += [(_IF_EQUAL, 0, 1, number[name]), (_RETURN, 0, 0, _FAIL | error)]
    steps += [
        (_IF_EQUAL, 0, 3, number["clone"]),
        (_LOAD, 0, 0, _FIRST_ARGUMENT),
        (_IF_ANY_BIT, 0, 1, _ANY_NAMESPACE),
        (_RETURN, 0, 0, _FAIL | errno.EPERM),
        (_RETURN, 0, 0, _ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    prctl = ctypes.CDLL(None, use_errno=True).prctl
    if prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0) or prctl(_SET_SECCOMP, _FILTER, program, 0, 0):
        raise OSError(ctypes.get_errno(), "seccomp")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--also", action="append", default=[], choices=("ptrace", "seccomp"))
    parser.add_argument("--as-user", type=int, metavar="UID", help="give up root first")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    if arguments.as_user is not None:
        os.setgroups([])
        os.setgid(arguments.as_user)
        os.setuid(arguments.as_user)
    refuse(arguments.also)
    os.execvp(arguments.command[0], arguments.command)


if __name__ == "__main__":
    main()
