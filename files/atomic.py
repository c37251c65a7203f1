"""Files on a disk that change whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..schemas import RepairforgeError
from . import Place


@contextmanager
def replacing(path: Place, staging: Place | None = None) -> Iterator[IO[bytes]]:
    """A stream that becomes `path` if the block ends well. It is written in the folder `staging`.

    A file that is replaced keeps its permissions. A link is replaced, not followed.
    """
    target = Path(path)
    attempt = Path(staging or target.parent, f".{uuid.uuid4().hex}")
    for file in (target, attempt):
        file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with open(attempt, "xb") as stream:
            if target.is_file():
                shutil.copymode(target, attempt)
            yield stream
        attempt.replace(target)
    finally:
        attempt.unlink(missing_ok=True)


def rewrite(path: Place, old: bytes, new: bytes) -> None:
    """Change a user's file, if it still holds `old`. A link keeps pointing at the file."""
    target = Path(path).resolve()
    if target.read_bytes() != old:
        raise RepairforgeError(
            f"{path} changed while it was being repaired. Run the command again."
        )
    if not os.access(target, os.W_OK):
        raise RepairforgeError(f"{path} is read-only. Make it writable, or leave out --write.")
    with replacing(target) as stream:
        stream.write(new)
