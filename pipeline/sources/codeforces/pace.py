"""One request at a time to a site, from all of a user's processes on a machine."""

import os
import struct
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import filelock

from ....schemas import content_hash

LONGEST_WAIT = 900
_TIME = struct.Struct("d")


@dataclass
class Turn:
    """`pause` is how many seconds everyone waits once this turn is over."""

    pause: float


@contextmanager
def take_turn(host: str, pause: float) -> Iterator[Turn]:
    """Wait for the previous turn and its pause. A locked file holds the time of the next."""
    name = f"repairforge-{os.getuid()}-{content_hash(host)}.pace"
    path = os.path.join(tempfile.gettempdir(), name)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    try:
        filelock.lock_descriptor(descriptor, poll_interval=0.01)
        (not_before,) = _TIME.unpack(os.read(descriptor, _TIME.size).ljust(_TIME.size, b"\0"))
        time.sleep(min(max(0, not_before - time.time()), LONGEST_WAIT))
        turn = Turn(pause)
        _postpone(descriptor, turn)  # In case this process is killed in mid-request.
        try:
            yield turn
        finally:
            _postpone(descriptor, turn)
    finally:
        os.close(descriptor)


def _postpone(descriptor: int, turn: Turn) -> None:
    os.pwrite(descriptor, _TIME.pack(time.time() + turn.pause), 0)
