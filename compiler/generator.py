"""gcc front ends that have loaded one C++ prelude, and turn programs into assembly."""

import functools
import os
import shutil
import socket
import tempfile
import threading
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import IO, NamedTuple

from ..sandbox import build_helper, stop
from ..schemas import RepairforgeError
from . import server
from .driver import Driver
from .linker import LARGEST_FILE
from .server import ServerUnavailableError
from .toolchain import Toolchain

_SHIM_SOURCE = Path(__file__).with_name("generator.c")
CAPACITY = server.capacity_for(b"")
_precompiling = threading.Lock()


class Generated(NamedTuple):
    """Status 0 comes with assembly and 1 with an error. Any other is no verdict."""

    status: int
    printed: bytes
    assembly: bytes = b""


class Generator:
    """One front end finds errors in parsing, and only a program without any goes to the other."""

    def __init__(self, driver: Driver, flags: tuple[str, ...], prelude: str) -> None:
        with ExitStack() as resources:
            scratch = resources.enter_context(driver.scratch())
            (scratch / server._PRELUDE_FILE).write_bytes(prelude.encode())
            (scratch / server._PAUSE_FILE).touch()
            command = server._front_end_command(driver, flags)
            precompiled = scratch / f"{server._PRELUDE_FILE}.gch"
            with _precompiling, precompiled.open("wb") as copy:
                original = _precompiled(driver.toolchain, flags, prelude)
                original.seek(0)
                shutil.copyfileobj(original, copy)
            self._parser = server._FrontEnd(driver, command, scratch, CAPACITY, resources)
            self._writer = _Writer(driver, command, scratch, resources)
            precompiled.unlink()  # It stays mapped, and a killed run cannot leave it behind.
            self._resources = resources.pop_all()

    def generate(self, body: bytes) -> Generated:
        """`body` is the program less its prelude. Raises `ServerUnavailableError`."""
        if len(body) + server._PADDING > CAPACITY or server._REOPENS_LIBRARY.search(body):
            return Generated(-1, b"")
        status, printed = self._parser.compile(body, stop_after_parsing=True)
        if status not in (0, server._PARSED):
            return Generated(status, printed)
        if (written := self._writer.write(body)).status == 0:
            return written
        # The writer might spell a type in its message in another way than a plain compile.
        status, printed = self._parser.compile(body)
        self._parser.fork_afresh()
        return Generated(status or -1, printed)

    def fork_afresh(self) -> None:
        self._parser.fork_afresh()
        self._writer.fork_afresh()

    def close(self) -> None:
        self._resources.close()


@functools.lru_cache(maxsize=2)
def _precompiled(toolchain: Toolchain, flags: tuple[str, ...], prelude: str) -> IO[bytes]:
    """Made once a process, and kept in a file that has no name."""
    driver = Driver(toolchain, "cpp")
    with driver.scratch() as scratch:
        (scratch / server._PRELUDE_FILE).write_bytes(prelude.encode())
        return server._precompile(driver, flags, scratch).open("rb")


class _Writer(server._FrontEnd):
    """It has instantiated the prelude's own templates, and writes assembly to its stdout."""

    def __init__(self, driver: Driver, command: list[str], scratch: Path, owner: ExitStack) -> None:
        self._seconds = driver.limits.seconds
        self._socket, theirs = socket.socketpair()
        owner.enter_context(self._socket).settimeout(2 * self._seconds)
        self._replies = owner.enter_context(self._socket.makefile("rb"))
        self._assembly = owner.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        with theirs:
            self._start(driver, _writing(command), scratch, theirs.fileno(), owner)
        status, printed = self._receive()
        if status or b"error:" in printed:
            raise ServerUnavailableError
        self._written_before_pause = self._assembly.tell()

    def write(self, body: bytes) -> Generated:
        # The front end shares this file's position.
        self._assembly.truncate(self._assembly.seek(self._written_before_pause))
        status, printed = self.compile(body)
        return Generated(
            status, printed, os.pread(self._assembly.fileno(), self._assembly.tell(), 0)
        )

    def _start(
        self, driver: Driver, command: list[str], scratch: Path, channel: int, owner: ExitStack
    ) -> None:
        try:
            shim = str(build_helper(_SHIM_SOURCE, "-shared", "-fPIC", "-ldl"))
        except RepairforgeError as error:
            raise ServerUnavailableError from error
        sandbox = replace(driver.sandbox, readable=(*driver.sandbox.readable, shim))
        memory = driver.limits.memory_bytes + server._RESERVED_BYTES
        limits = replace(driver.limits, memory_bytes=memory, output_bytes=LARGEST_FILE)
        environment = {
            "LD_PRELOAD": shim,
            "LD_BIND_NOW": "1",
            "REPAIRFORGE_CHANNEL": str(channel),
            "REPAIRFORGE_SECONDS": str(limits.seconds),
            "REPAIRFORGE_INSTANTIATE": "1",
        }
        with tempfile.TemporaryFile() as placeholder, tempfile.TemporaryFile() as messages:
            placeholder.write(b" " * CAPACITY)
            placeholder.seek(0)
            streams = (placeholder, self._assembly, messages)
            process = sandbox.start(
                command, scratch, streams, limits, environment=environment, channels=[channel]
            )
        owner.callback(stop, process)


def _writing(command: list[str]) -> list[str]:
    """The command of a front end that only checks, changed to write assembly."""
    return ["-" if word == os.devnull else word for word in command if word != "-fsyntax-only"]
