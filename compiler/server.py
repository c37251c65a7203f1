"""The client of `server.c`: gcc front ends that have loaded one prelude and wait for programs."""

import re
import shlex
import socket
import struct
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..sandbox import build_helper, stop
from ..schemas import RepairforgeError
from .driver import CompilerFailedError, Driver

_PRELUDE_FILE, _PAUSE_FILE = "repairforge-prelude.h", "repairforge-pause.h"
_SHIM_SOURCE = Path(__file__).with_name("server.c")
_PADDING = 32
_PARSED, _TIMED_OUT = 103, 124
_HEADER = struct.Struct("ii")
_MOST_OUTPUT = 1 << 16
# Address space that server.c reserves and seldom touches.
_RESERVED_BYTES = 256 << 20
# Such a program can change what the headers' own templates mean.
_REOPENS_LIBRARY = re.compile(rb"namespace\s+(std|__\w+)\s*[{:]|template\s*<\s*>")


class ServerUnavailableError(Exception):
    """This compiler or prelude cannot be served, or the server has gone."""


def capacity_for(body: bytes) -> int:
    """The placeholder size that holds `body`. Few sizes, because each needs its own server."""
    capacity = 1 << 14
    while capacity < len(body) + _PADDING:
        capacity *= 8
    return capacity


class Server:
    """Checks programs that share a prelude and flags, one at a time."""

    def __init__(self, driver: Driver, flags: tuple[str, ...], prelude: str, capacity: int) -> None:
        self.requests = 0
        with ExitStack() as resources:
            scratch = resources.enter_context(driver.scratch())
            (scratch / _PRELUDE_FILE).write_bytes(prelude.encode())
            (scratch / _PAUSE_FILE).touch()
            command = _front_end_command(driver, flags)
            start = partial(_FrontEnd, driver, command, scratch, capacity, resources)
            self._instantiated: _FrontEnd | None = None
            if driver.language == "cpp" and prelude:
                # cc1plus reads all tokens before it parses any: it would pause with nothing parsed.
                precompiled = _precompile(driver, flags, scratch)
                self._exact, self._instantiated = start(), start(instantiate=True)
                # It stays mapped. Removed now, its 100 MB cannot be left behind by a killed run.
                precompiled.unlink()
            else:
                self._exact = start()
            self._resources = resources.pop_all()

    def compile(self, body: bytes) -> tuple[int, bytes]:
        """The compiler's exit status and output. Only 0 and 1 are verdicts."""
        self.requests += 1
        if self._instantiated is None or _REOPENS_LIBRARY.search(body):
            return self._exact.compile(body)
        reply = self._exact.compile(body, stop_after_parsing=True)
        if reply[0] != _PARSED:
            return reply
        # Only its "no error" is taken: it might spell a type in a message in another way.
        if (reply := self._instantiated.compile(body))[0] == 0:
            return reply
        reply = self._exact.compile(body)
        self._exact.fork_afresh()  # Too many pages are dirty now for rewinding to pay.
        return reply

    def fork_afresh(self) -> None:
        """Give later requests new processes, so that no program shares one with another."""
        self._exact.fork_afresh()
        if self._instantiated:
            self._instantiated.fork_afresh()

    def close(self) -> None:
        self._resources.close()


class _FrontEnd:
    """One sandboxed cc1 or cc1plus with `server.c` preloaded."""

    def __init__(
        self,
        driver: Driver,
        command: list[str],
        scratch: Path,
        capacity: int,
        owner: ExitStack,
        *,
        instantiate: bool = False,
    ) -> None:
        sandbox, limits = driver.sandbox, driver.limits
        self._seconds = limits.seconds
        try:
            shim = str(build_helper(_SHIM_SOURCE, "-shared", "-fPIC", "-ldl"))
        except RepairforgeError as error:
            raise ServerUnavailableError from error
        self._socket, theirs = socket.socketpair()
        owner.enter_context(self._socket).settimeout(2 * limits.seconds)
        self._replies = owner.enter_context(self._socket.makefile("rb"))
        with theirs, tempfile.TemporaryFile() as placeholder, tempfile.TemporaryFile() as output:
            placeholder.write(b" " * capacity)
            placeholder.seek(0)
            process = replace(sandbox, readable=(*sandbox.readable, shim)).start(
                command,
                scratch,
                (placeholder, output, output),
                replace(limits, memory_bytes=limits.memory_bytes + _RESERVED_BYTES),
                environment={
                    "LD_PRELOAD": shim,
                    "LD_BIND_NOW": "1",
                    "REPAIRFORGE_CHANNEL": str(theirs.fileno()),
                    "REPAIRFORGE_SECONDS": str(limits.seconds),
                    "REPAIRFORGE_INSTANTIATE": str(int(instantiate)),
                },
                channels=[theirs.fileno()],
            )
        owner.callback(stop, process)
        status, printed = self._receive()
        if status or b"error:" in printed:
            raise ServerUnavailableError

    def compile(self, body: bytes, *, stop_after_parsing: bool = False) -> tuple[int, bytes]:
        self._send(body, stop_after_parsing)
        status, output = self._receive()
        if status == _TIMED_OUT:
            raise CompilerFailedError.timed_out(self._seconds)
        return status, output

    def fork_afresh(self) -> None:
        self._send(b"", False)

    def _send(self, body: bytes, stop_after_parsing: bool) -> None:
        try:
            self._socket.sendall(_HEADER.pack(len(body), stop_after_parsing) + body)
        except OSError as error:
            raise ServerUnavailableError from error

    def _receive(self) -> tuple[int, bytes]:
        try:
            status, size = _HEADER.unpack(self._replies.read(_HEADER.size))
            if not 0 <= size <= _MOST_OUTPUT:
                raise ServerUnavailableError
            return status, self._replies.read(size)
        except (OSError, struct.error) as error:
            raise ServerUnavailableError from error


def _front_end_command(driver: Driver, flags: tuple[str, ...]) -> list[str]:
    includes = ("-include", _PRELUDE_FILE, "-include", _PAUSE_FILE)
    plan = driver.run(("-###", *flags, *includes), "").stderr.decode(errors="replace")
    commands = [shlex.split(line) for line in plan.splitlines() if line.startswith(" /")]
    if len(commands) != 1 or Path(commands[0][0]).name not in ("cc1", "cc1plus"):
        raise ServerUnavailableError
    return commands[0]


def _precompile(driver: Driver, flags: tuple[str, ...], scratch: Path) -> Path:
    target = scratch / f"{_PRELUDE_FILE}.gch"
    command = [driver.path, *flags, "-x", "c++-header", _PRELUDE_FILE, "-o", target.name]
    limits = replace(driver.limits, seconds=3 * driver.limits.seconds, output_bytes=1 << 28)
    if driver.sandbox.run(command, scratch, limits=limits).status:
        raise ServerUnavailableError
    return target
