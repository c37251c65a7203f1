"""Times a whole command, and watches the memory of all its processes."""

import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

REPAIRFORGE = (sys.executable, "-m", "repairforge.cli")


class Measured(NamedTuple):
    """`peak_bytes` counts a shared page once; `peak_resident_bytes`, once for each process."""

    seconds: float
    peak_bytes: int
    peak_resident_bytes: int

    def memory(self) -> str:
        return (
            f"{self.peak_bytes / 1e6:,.0f} MB (sum of RSS {self.peak_resident_bytes / 1e6:,.0f} MB)"
        )


def measure(*command: str) -> Measured:
    started, shared_once, resident = time.perf_counter(), 0, 0
    with psutil.Popen(command, stdout=sys.stderr) as process:
        while process.poll() is None:
            family = []
            with suppress(psutil.Error):
                for member in (process, *process.children(recursive=True)):
                    with suppress(psutil.Error):
                        family.append(member.memory_full_info())
            shared_once = max(shared_once, sum(one.pss for one in family))
            resident = max(resident, sum(one.rss for one in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(1)
        if status := process.wait():
            raise subprocess.CalledProcessError(status, command)
    return Measured(time.perf_counter() - started, shared_once, resident)


if __name__ == "__main__":
    result = measure(*sys.argv[1:])
    print(f"{result.seconds:.1f} s, peak memory {result.memory()}")


def sample_tasks(folder: str, count: int) -> str:
    """Makes `count` tasks of each embedded project below `folder`, and gives their place."""
    options = ("--out", out := f"{folder}/tasks", "--count", str(count))
    subprocess.run([*REPAIRFORGE, "tasks", *options], check=True, stdout=2)
    return out
