"""How many processes can usefully run at once."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_PROCESS = Path("/proc/self")


def available_cores() -> int:
    """The cores that this process may use, or fewer if its container has a CPU quota."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    return math.ceil(min([len(os.sched_getaffinity(0)), *cpu_quotas(_PROCESS)]))


def cpu_quotas(process: Path) -> Iterator[float]:
    """The quota, in cores, of the process's control group and of each group above it."""
    for group in _control_groups(process):
        for names in (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us")):  # v2, v1
            with suppress(OSError, ValueError):  # With no quota, v2 says "max" and v1 says -1.
                words = " ".join((group / name).read_text() for name in names).split()
                quota, period = map(int, words)
                if quota > 0 and period > 0:
                    yield quota / period


def _control_groups(process: Path) -> Iterator[Path]:
    try:
        memberships, mounts = (
            os.fsdecode((process / name).read_bytes()).splitlines()
            for name in ("cgroup", "mountinfo")
        )
    except OSError:
        return
    paths: dict[str, PurePosixPath] = {}
    for line in memberships:
        _, controllers, path = line.split(":", 2)
        paths |= dict.fromkeys(controllers.split(","), PurePosixPath(path))
    for line in mounts:
        place, _, filesystem = (part.split(" ") for part in line.partition(" - "))
        is_v1 = filesystem[0] == "cgroup" and "cpu" in filesystem[-1].split(",")
        if not is_v1 and filesystem[0] != "cgroup2":
            continue
        root, mounted_at = place[3], Path(place[4])
        own = paths.get("cpu" if is_v1 else "", PurePosixPath(root))
        # A container often has only its own group mounted, under the host's name for it.
        below = own.relative_to(root) if own.is_relative_to(root) else PurePosixPath()
        yield from (mounted_at / group for group in (below, *below.parents))
