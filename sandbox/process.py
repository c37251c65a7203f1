"""Runs one untrusted process under limits."""

import errno
import functools
import os
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..schemas import RepairforgeError
from .launcher import CannotConfineError, Confinement, Ending, Launch, Limits, Streams
from .scratch import (
    NO_ROOM,
    machine_fault,
    memory_file,
    require_room,
    require_usable_tmpdir,
    scratch_folder,
)

# Programs and libraries only: not /etc, /home, /proc, /tmp, /usr/local or /usr/src.
_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")
_SYSTEM_FILES = ("/bin", "/usr/bin", "/usr/libexec", *_LIBRARIES)
_FASTEST_FIRST: tuple[Confinement, ...] = ("landlock", "seccomp")
# A build holds assembly, an object file and an executable at once.
_FILES_AT_ONCE = 3
# As deep as a compiler, its linker's wrapper and the linker go, and one more.
_NESTED_FORKS = "( ( (:) && :) && :) && :"
_USUAL_LIMITS = Limits()


@dataclass(frozen=True)
class Outcome:
    """How a process ended. `exceeded` names the limit that stopped it; `status` alone does not."""

    status: int
    stdout: bytes
    stderr: bytes
    exceeded: Literal["time", "output"] | None


@dataclass(frozen=True, kw_only=True)
class Sandbox:
    """No network, no files but the system's programs, `readable` and a scratch folder.

    The files in `hidden`, named by their real paths, cannot be read even in a readable folder.
    A `sealed` process starts no other, writes no file, and reads only libraries and `readable`.
    `confinement` overrides the probe's choice. `compiler` builds the launcher if none on PATH can.
    A fault of the machine raises `RepairforgeError`, and is never an `Outcome`.
    """

    readable: tuple[str, ...] = ()
    hidden: frozenset[str] = frozenset()
    confined: bool = True
    sealed: bool = False
    confinement: Confinement | None = None
    compiler: str | None = None

    def probe(self) -> Confinement:
        """The confinement in use. Raises unless it really confines, and TMPDIR is fit for use."""
        require_usable_tmpdir()
        return self._confinement()

    def run(
        self,
        command: Sequence[str],
        scratch: Path,
        *,
        stdin: bytes = b"",
        limits: Limits = _USUAL_LIMITS,
    ) -> Outcome:
        """Run `command` in `scratch` to its end. No process of it is left afterwards."""
        launch = self._launch(command, scratch, limits, {})
        ending, outcome = _run(launch, stdin)
        if self._was_killed(ending, outcome) or self._may_have_recovered(launch, outcome):
            ending, outcome = _run(launch, stdin)
            if self._was_killed(ending, outcome):
                raise RepairforgeError(
                    f"{Path(command[0]).name} was killed from outside the sandbox, twice. "
                    "The machine may be out of memory: use fewer --workers."
                )
            self._may_have_recovered(launch, outcome)
        return outcome

    def start(
        self,
        command: Sequence[str],
        scratch: Path,
        streams: Streams,
        limits: Limits,
        *,
        environment: Mapping[str, str] | None = None,
        channels: Sequence[int] = (),
    ) -> subprocess.Popen[bytes]:
        """Start a server, which inherits `channels`. Its client must keep the time."""
        launch = self._launch(command, scratch, limits, environment or {})
        with _explaining_faults():
            return launch.serve(streams, channels)

    def _launch(
        self, command: Sequence[str], scratch: Path, limits: Limits, environment: Mapping[str, str]
    ) -> Launch:
        options = ["-a", ""] if self.sealed else ["-w", os.path.abspath(scratch), "-w", os.devnull]
        readable = (*(_LIBRARIES if self.sealed else _SYSTEM_FILES), *self.readable)
        for path in _all_but(readable, self.hidden) if self.hidden else readable:
            options += ["-r", path]
        for name, value in environment.items():
            options += ["-e", f"{name}={value}"]
        return Launch(self._confinement(), options, command, scratch, limits, self.compiler)

    def _confinement(self) -> Confinement:
        return (self.confinement or _choose(self.compiler)) if self.confined else "none"

    def _was_killed(self, ending: Ending, outcome: Outcome) -> bool:
        """A confined process cannot send a signal, even to itself."""
        return self.confined and ending.signal == signal.SIGKILL and not outcome.exceeded

    def _may_have_recovered(self, launch: Launch, outcome: Outcome) -> bool:
        """Whether the command blamed the machine for a fault that has gone. Raises if it has not.

        A program can print anything, so an error's words only say what to test.
        """
        if outcome.status == 0 or self.sealed:
            return False
        if _mentions(outcome, *NO_ROOM):
            require_room(launch.folder, _FILES_AT_ONCE * launch.limits.output_bytes)
            return True
        if _mentions(outcome, errno.EAGAIN):
            trial = self._launch(["/bin/sh", "-c", _NESTED_FORKS], launch.folder, _USUAL_LIMITS, {})
            if _run(trial, b"")[1].status:
                error = OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))
                raise machine_fault(f"{Path(launch.command[0]).name} cannot fork", error)
            return True
        return False


@functools.cache
def _choose(compiler: str | None) -> Confinement:
    """The first confinement under which a process can write inside and cannot read outside."""
    causes = []
    for confinement in _FASTEST_FIRST:
        sandbox = Sandbox(confinement=confinement, compiler=compiler)
        with scratch_folder() as inside, scratch_folder() as outside:
            (outside / "file").touch()
            script = 'true > file && ! true < "$0"'
            try:
                outcome = sandbox.run(["/bin/sh", "-c", script, str(outside / "file")], inside)
            except CannotConfineError as error:
                causes.append(f"{confinement}: {str(error).partition(': ')[2]}")
                continue
        if outcome.status == 0:
            return confinement
        printed = outcome.stderr.decode(errors="replace").strip()
        causes.append(f"{confinement}: {printed or 'its file rules are not enforced.'}")
    raise CannotConfineError(
        "Programs cannot be confined on this machine. That needs Landlock, or else seccomp's user "
        "notification (Linux 5.9) and ptrace.\n"
        + "".join(f"  {cause}\n" for cause in causes)
        + "If you trust every program, pass --no-sandbox to run without confinement."
    )


@functools.lru_cache(maxsize=64)
def _all_but(paths: tuple[str, ...], hidden: frozenset[str]) -> list[str]:
    """Rules can only allow, so a folder above a hidden file gives way to its other entries."""
    above = {str(folder) for path in hidden for folder in Path(path).parents}
    allowed, waiting = [], sorted({os.path.realpath(path) for path in paths})
    while waiting:
        if (path := waiting.pop()) in above:
            waiting += (entry.path for entry in os.scandir(path) if not entry.is_symlink())
        elif path not in hidden:
            allowed.append(path)
    return list(dict.fromkeys(allowed))


def _run(launch: Launch, stdin: bytes) -> tuple[Ending, Outcome]:
    with _explaining_faults(), memory_file() as given, memory_file() as out, memory_file() as err:
        given.write(stdin)
        given.seek(0)
        ending = launch.run((given, out, err))
        out.seek(0)
        err.seek(0)
        printed = out.read(), err.read()
    limits = launch.limits
    # At its limit on processor time a process gets SIGKILL. The kernel counts that time coarsely.
    is_spent = ending.processor_seconds > limits.most_processor_seconds / 2
    if ending.timed_out or (ending.signal == signal.SIGKILL and is_spent):
        return ending, Outcome(ending.status, *printed, "time")
    flooded = max(map(len, printed)) >= limits.output_bytes or ending.signal == signal.SIGXFSZ
    return ending, Outcome(ending.status, *printed, "output" if flooded else None)


def _mentions(outcome: Outcome, *errors: int) -> bool:
    return any(os.strerror(number).encode() in outcome.stderr for number in errors)


@contextmanager
def _explaining_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        named = f" ({error.filename})" if error.filename else ""
        raise machine_fault(f"Cannot start the sandbox's launcher{named}", error) from None
