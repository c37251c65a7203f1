"""The client of `confine.c`: starts it, and reads what it reports."""

import errno
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, NamedTuple

from ..schemas import RepairforgeError
from .native import build_helper
from .scratch import machine_fault, require_programs_can_run

Confinement = Literal["landlock", "seccomp", "none"]
Streams = tuple[IO[bytes], IO[bytes], IO[bytes]]
_SOURCE = Path(__file__).with_name("confine.c")
_TIMED_OUT, _CANNOT_EXECUTE = 124, 126
_EXHAUSTED = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.ETXTBSY)


class CannotConfineError(RepairforgeError):
    """The kernel or the container refuses this kind of confinement."""


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What one process may use. `output_bytes` bounds each file too.

    `seconds` is wall time, but a process that load or a CPU quota holds back gets that much
    processor time.
    """

    seconds: int = 20
    processor_seconds: int | None = None
    memory_bytes: int = 1 << 30
    output_bytes: int = 1 << 20

    @property
    def most_processor_seconds(self) -> int:
        """Unless it is given, this is only a backstop for the limit on wall time."""
        return self.processor_seconds or 10 * self.seconds


class Ending(NamedTuple):
    """`status` is as a shell gives it. Only `signal` and `timed_out` cannot be imitated."""

    status: int
    signal: int = 0
    timed_out: bool = False
    processor_seconds: float = 0


@dataclass(frozen=True)
class Launch:
    """One command. `options` are those of `confine.c`; `compiler` is as for `build_helper`."""

    confinement: Confinement
    options: Sequence[str]
    command: Sequence[str]
    folder: Path
    limits: Limits
    compiler: str | None

    def run(self, streams: Streams) -> Ending:
        with self._started(streams, self.limits.seconds, ()) as (process, reports):
            process.wait()
            os.set_blocking(reports.fileno(), False)
            report = reports.read() or b""
        match os.fsdecode(report).partition("\n")[0].split(" ", 3):
            case ["ended", status, signal, milliseconds]:
                shown = 128 + int(signal) if int(signal) else int(status)
                return Ending(shown, int(signal), False, int(milliseconds) / 1000)
            case ["timeout"]:
                return Ending(_TIMED_OUT, timed_out=True)
            case ["failed", "execute", number, _] if self._is_malformed_program(int(number)):
                return Ending(_CANNOT_EXECUTE)
        raise self._failure(report, process)

    def serve(self, streams: Streams, channels: Sequence[int]) -> subprocess.Popen[bytes]:
        """Return once the command has started. It has no limit on wall time."""
        with self._started(streams, 0, channels) as (process, reports):
            if report := reports.read():
                raise self._failure(report, process)
            return process

    @contextmanager
    def _started(
        self, streams: Streams, seconds: int, channels: Sequence[int]
    ) -> Iterator[tuple[subprocess.Popen[bytes], IO[bytes]]]:
        launcher, limits = build_helper(_SOURCE, compiler=self.compiler), self.limits
        bounds = (seconds, limits.most_processor_seconds, limits.memory_bytes, limits.output_bytes)
        reading, writing = os.pipe()
        with open(reading, "rb") as reports:
            head = (launcher, self.confinement, os.getpid(), writing, *bounds)
            try:
                process = subprocess.Popen(
                    [*map(str, head), *self.options, "--", *self.command],
                    stdin=streams[0],
                    stdout=streams[1],
                    stderr=streams[2],
                    cwd=self.folder,
                    env={"LC_ALL": "C.UTF-8", "PATH": os.getenv("PATH", os.defpath), "TMPDIR": "."},
                    pass_fds=(*channels, writing),
                    # Ctrl-C must not reach the process, or it would be counted as a crash.
                    process_group=0,
                )
            finally:
                os.close(writing)
            try:
                yield process, reports
            except BaseException:
                stop(process)
                raise

    def _is_malformed_program(self, number: int) -> bool:
        """A program's source can spoil its own executable, and that must not stop a run."""
        program = Path(self.folder, self.command[0])
        is_built_here = program.resolve().is_relative_to(Path(self.folder).resolve())
        return is_built_here and os.access(program, os.X_OK) and number not in _EXHAUSTED

    def _failure(self, report: bytes, process: subprocess.Popen[bytes]) -> RepairforgeError:
        match os.fsdecode(report).partition("\n")[0].split(" ", 3):
            case ["failed", step, number, what]:
                error = OSError(int(number), os.strerror(int(number)))
                if step == "execute":
                    require_programs_can_run(self.folder)
                    return machine_fault(f"Cannot start {what} in the sandbox", error)
                if step == "confine" and error.errno not in _EXHAUSTED:
                    return CannotConfineError(
                        f"Cannot confine a program: {what}: {error.strerror}."
                    )
                return machine_fault(f"The sandbox's launcher failed in {what}", error)
        return RepairforgeError(
            f"The sandbox's launcher ended with status {process.returncode} and no result. "
            "It could not start, or was killed; check that the machine has free memory."
        )


def stop(process: subprocess.Popen[bytes]) -> None:
    """End a process from `Sandbox.start`, and everything that it started."""
    process.terminate()
    process.wait()
