"""All that relies on what Beam does not make public, which is how its Dask runner works.

That is the runner's class, the names under which it keeps its options, how it partitions a
`Create`, and the client in its result. A test names the versions of Beam that these are known in.
"""

import importlib
from collections.abc import Mapping
from typing import Any

from ...schemas import RepairforgeError
from .probe import Probe, examine_worker

_RUNNER = "apache_beam.runners.dask.dask_runner.DaskRunner"
# For a scheduler that starts its workers only when it has tasks.
_GUESSED_THREADS = 16


def runner_flag() -> str:
    """Beam knows neither the runner's short name nor its options until it is imported."""
    importlib.import_module(_RUNNER.rpartition(".")[0])
    return f"--runner={_RUNNER}"


class DaskCluster:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = options
        self._threads = _GUESSED_THREADS

    def examine_workers(self, probe: Probe) -> bool:
        """A Beam job reaches one worker, but Dask can ask each. False if there is none to ask."""
        given = {name: self._options.get(name) for name in ("address", "scheduler_file")}
        if not any(given.values()):
            return False
        import distributed

        timeout = {"timeout": self._options["timeout"]} if self._options.get("timeout") else {}
        connect: Any = distributed.Client  # It has no annotations.
        with connect(set_as_default=False, **given, **timeout) as client:
            faults = client.run(examine_worker, probe, on_error="return")
            self._threads = sum(client.nthreads().values()) or self._threads
        for address, fault in sorted(faults.items()):
            if isinstance(fault, RepairforgeError):
                raise fault
            if fault:
                raise RepairforgeError(
                    f"The worker {address} cannot run the probe: {fault}.\n"
                    "Give it the launcher's versions of Python, Beam and repairforge."
                )
        return bool(faults)

    def spreading_flags(self, tasks_per_thread: int) -> list[str]:
        """Left alone, Beam gives every 128 elements to one task, and so a small job to one core."""
        if self._options.get("npartitions") or self._options.get("partition_size"):
            return []
        return [f"--dask_npartitions={self._threads * tasks_per_thread}"]

    def disconnect(self, result: Any) -> None:
        """Beam leaves each job's client open. Closing it also cancels what a failed job left."""
        result.client.close()
