"""The client of `serve.h`, and the one way to start a front end under it."""

import os
import shlex
import socket
import struct
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from enum import IntEnum
from pathlib import Path
from typing import IO, NamedTuple

from ...sandbox import build_helper, memory_file, stop
from ...schemas import RepairforgeError
from ..driver import LARGEST_FILE, Driver
from ..failures import CompilerFailedError
from ..unit import Unit

# Every file and pragma of a server has this in its name.
SERVER_NAME = "repairforge"
PRELUDE_FILE = f"{SERVER_NAME}-prelude.h"
MOST_TEXT, MOST_CHECKPOINTS = 1 << 21, 256
DECLINED, PARSED, PAUSED, _TIMED_OUT = range(102, 106)
_REQUEST, _REPLY = struct.Struct("iii"), struct.Struct("iiii")
_MOST_MESSAGES = 1 << 16
# Address space that rewind.h reserves and seldom touches. Its arena takes the place of a heap.
_RESERVED_BYTES = 1 << 30


class ServerUnavailableError(Exception):
    """This compiler or prelude cannot be served, or the server has gone."""


class Action(IntEnum):
    NEW_CHILD = 0
    FINISH = 1
    PARSE = 2
    CHECKPOINT = 3
    DROP_CHECKPOINTS = 4
    STOP_AT_PAUSE = 5


class Reply(NamedTuple):
    """Only the statuses 0 and 1 are verdicts."""

    status: int
    printed: bytes = b""
    assembly: bytes = b""


class Channel:
    """Talks to one paused front end. `checkpoints` is how many its present child holds."""

    def __init__(self, driver: Driver, assembly: IO[bytes], owner: ExitStack) -> None:
        self._driver, self._seconds = driver, driver.limits.seconds
        self._assembly, self.checkpoints = assembly, 1
        self._socket, self.far_end = map(owner.enter_context, socket.socketpair())
        self._replies = owner.enter_context(self._socket.makefile("rb"))
        self._is_used = False

    def ask(self, action: Action, text: bytes, checkpoint: int = 0) -> Reply:
        self._is_used = True
        self.send(action, text, checkpoint)
        return self.receive()

    def next_program(self, same_author: bool) -> None:
        """Fork afresh, so that no program shares a process with another author's."""
        if same_author:
            if self.checkpoints > 1:
                self.send(Action.DROP_CHECKPOINTS, b"")
        elif self._is_used:
            self.send(Action.NEW_CHILD, b"")
            self._is_used = False
        self.checkpoints = 1

    def wait_until_paused(self) -> bytes:
        """What the front end printed on its way through the prelude."""
        status, printed, _ = self.receive()
        if status != PAUSED or b"error: " in printed:
            raise ServerUnavailableError
        return printed

    def send(self, action: Action, text: bytes, checkpoint: int = 0) -> None:
        try:
            self._socket.settimeout(self._driver.seconds_left(2 * self._seconds))
            self._socket.sendall(_REQUEST.pack(action, checkpoint, len(text)) + text)
        except OSError as error:
            raise ServerUnavailableError from error

    def receive(self) -> Reply:
        try:
            status, self.checkpoints, size, written = _REPLY.unpack(self._replies.read(_REPLY.size))
            if not (0 <= size <= _MOST_MESSAGES and 0 <= written <= LARGEST_FILE):
                raise ServerUnavailableError
            printed = self._replies.read(size)
            assembly = os.pread(self._assembly.fileno(), written, 0) if written else b""
        except (OSError, struct.error) as error:
            raise ServerUnavailableError from error
        if status == _TIMED_OUT:
            raise CompilerFailedError.timed_out(self._seconds)
        return Reply(status, printed, assembly)


def front_end_command(
    driver: Driver, unit: Unit, inputs: Sequence[str], scratch: Path
) -> list[str]:
    """The one command that the driver would run."""
    plan = driver.run(unit.with_flags("-###"), inputs=inputs, folder=scratch).stderr
    lines = os.fsdecode(plan).splitlines()
    commands = [shlex.split(line) for line in lines if line.startswith((" /", ' "/'))]
    if len(commands) != 1:
        raise ServerUnavailableError
    return commands[0]


def start_front_end(
    driver: Driver,
    unit: Unit,
    command: Sequence[str],
    scratch: Path,
    owner: ExitStack,
    *,
    shim_source: Path,
    channels: Sequence[str] = ("CHANNEL",),
    settings: Mapping[str, int | str] = {},
) -> list[Channel]:
    """Start `command` in the sandbox, with the shim preloaded. Closing `owner` ends it."""
    try:
        shim = str(build_helper(shim_source, "-shared", "-fPIC", "-ldl", compiler=driver.path))
    except RepairforgeError as error:
        raise ServerUnavailableError from error
    memory = driver.limits.memory_bytes + _RESERVED_BYTES
    limits = replace(driver.limits, memory_bytes=memory, output_bytes=LARGEST_FILE)
    assembly = owner.enter_context(memory_file())
    opened = {name: Channel(driver, assembly, owner) for name in channels}
    descriptors = {name: channel.far_end.fileno() for name, channel in opened.items()}
    told = {"SECONDS": limits.seconds, **descriptors, **settings}
    environment = {f"REPAIRFORGE_{name}": str(value) for name, value in told.items()}
    with open(os.devnull, "rb") as nothing, memory_file() as messages:
        process = driver.sandbox_for(unit, shim).start(
            command,
            scratch,
            (nothing, assembly, messages),
            limits,
            environment=environment | {"LD_PRELOAD": shim, "LD_BIND_NOW": "1"},
            channels=list(descriptors.values()),
        )
    owner.callback(stop, process)
    for channel in opened.values():
        channel.far_end.close()
    return list(opened.values())
