"""Runs one untrusted process under limits."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from ..schemas import RepairforgeError
from .native import build_helper

# Programs and libraries only: not /etc, /home, /proc, /tmp, /usr/local or /usr/src.
_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")
_SYSTEM_FILES = ("/bin", "/usr/bin", "/usr/libexec", *_LIBRARIES)
_TIMED_OUT, _CANNOT_CONFINE = 124, 125


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What one process may use. `output_bytes` bounds each file too."""

    seconds: int = 20
    processor_seconds: int | None = None
    memory_bytes: int = 1 << 30
    output_bytes: int = 1 << 20


@dataclass(frozen=True)
class Outcome:
    """How a process ended. `exceeded` names the limit that stopped it."""

    status: int
    stdout: bytes
    stderr: bytes
    exceeded: Literal["time", "output"] | None


@dataclass(frozen=True, kw_only=True)
class Sandbox:
    """No network, no files but the system's programs, `readable` and a scratch folder.

    A `sealed` process starts no other, writes no file, and reads only libraries and `readable`.
    """

    readable: tuple[str, ...] = ()
    confined: bool = True
    sealed: bool = False

    def probe(self) -> None:
        """Raise unless this machine really does confine a process."""
        if not self.confined:
            return
        with tempfile.TemporaryDirectory() as scratch, tempfile.NamedTemporaryFile() as outside:
            script = 'true > inside && ! (true < "$0")'
            outcome = self.run(["/bin/sh", "-c", script, outside.name], Path(scratch))
        if outcome.status:
            refused = outcome.status == _CANNOT_CONFINE
            cause = outcome.stderr.decode().strip() if refused else "file rules are not enforced"
            raise RepairforgeError(
                f"Programs cannot be confined on this machine ({cause}).\n"
                "If you trust every program, pass --no-sandbox to run without confinement."
            )

    def run(
        self,
        command: Sequence[str],
        scratch: Path,
        *,
        stdin: bytes = b"",
        limits: Limits = Limits(),
    ) -> Outcome:
        """Run `command` in `scratch` to its end. No process of it is left afterwards."""
        temporary = tempfile.TemporaryFile
        with temporary() as given, temporary() as stdout, temporary() as stderr:
            given.write(stdin)
            given.seek(0)
            process = self.start(command, scratch, (given, stdout, stderr), limits)
            try:
                status = process.wait()
            finally:
                stop(process)
            stdout.seek(0)
            stderr.seek(0)
            printed = stdout.read(), stderr.read()
        # At its hard limit on processor time, a process gets SIGKILL.
        if status == _TIMED_OUT or (limits.processor_seconds and status == 128 + signal.SIGKILL):
            return Outcome(status, *printed, "time")
        flooded = max(map(len, printed)) >= limits.output_bytes or status == 128 + signal.SIGXFSZ
        return Outcome(status, *printed, "output" if flooded else None)

    def start(
        self,
        command: Sequence[str],
        scratch: Path,
        streams: tuple[IO[bytes], IO[bytes], IO[bytes]],
        limits: Limits,
        *,
        environment: Mapping[str, str] | None = None,
        channels: Sequence[int] = (),
    ) -> subprocess.Popen[bytes]:
        """Start `command`. One given `channels` is a server, whose client must keep the time."""
        wall = 0 if channels else limits.seconds
        # Unless it is given, the limit on processor time is only a backstop for that on wall time.
        processor = limits.processor_seconds or 10 * limits.seconds
        numbers = (os.getpid(), wall, processor, limits.memory_bytes, limits.output_bytes)
        options = ["-a", ""] if self.sealed else ["-w", str(scratch), "-w", os.devnull]
        if not self.confined:
            options = ["-u", ""]
        for path in (*(_LIBRARIES if self.sealed else _SYSTEM_FILES), *self.readable):
            options += ["-r", path]
        for name, value in (environment or {}).items():
            options += ["-e", f"{name}={value}"]
        launcher = build_helper(Path(__file__).with_name("confine.c"))
        return subprocess.Popen(
            [str(launcher), *map(str, numbers), *options, "--", *command],
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            cwd=scratch,
            env={"LC_ALL": "C.UTF-8", "PATH": os.getenv("PATH", os.defpath), "TMPDIR": "."},
            pass_fds=channels,
            # Ctrl-C must not reach the process, or it would be counted as a crash.
            process_group=0,
        )


def stop(process: subprocess.Popen[bytes]) -> None:
    """End a process from `Sandbox.start`, and everything that it started."""
    process.terminate()
    process.wait()


def available_cores() -> int:
    """The cores that this process may use, which in a container can be few of the machine's."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
