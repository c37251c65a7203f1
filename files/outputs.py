"""The one rule for what a command may replace or remove.

It is a file that the command can show that it wrote, unchanged since, and that is not one of its
inputs. The proof is the file's checksum. An output folder lists its own, so it can be moved. For
any other file there is a receipt in the user's cache.
"""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from ..schemas import RepairforgeError, content_hash
from . import Place
from .atomic import naming
from .cache import cache_home
from .folder import Folder

_STREAMS = ("/dev/stdout", "/dev/stderr")


class Outputs:
    """The files of one `kind`, such as "verdicts", that a command with these `inputs` writes.

    `listed` has the SHA-256 that an output folder's own record gives for each place in it.
    """

    def __init__(
        self,
        kind: str,
        inputs: Iterable[Place | None] = (),
        listed: Mapping[str, str] | None = None,
    ) -> None:
        self._kind = kind
        self._inputs = [_resolved(one) for one in inputs if one is not None]
        self._listed = {_resolved(place): digest for place, digest in (listed or {}).items()}

    def claim(self, place: Place) -> None:
        """Raise unless `place` can be written. Call it before the work, not after."""
        self.require_own(place)
        if not _is_stream(place):
            folder, name = Folder.holding(_resolved(place))
            with suppress(_TrialOverError), folder.writing(name):
                raise _TrialOverError

    def require_own(self, place: Place) -> None:
        """Raise unless nothing would be lost if `place` were replaced or removed."""
        if _is_stream(place):
            return
        url = _resolved(place)
        if any(_is_same(url, one) for one in self._inputs):
            raise RepairforgeError(
                f"{Folder.at(place)} is an input of this command, so it cannot be replaced. "
                "Name another output."
            )
        if os.path.isdir(url):
            raise RepairforgeError(f"{Folder.at(place)} is a folder. Name a file.")
        if not self.is_own(place):
            raise RepairforgeError(
                f"{Folder.at(place)} exists, and is not as this command wrote it. "
                "Remove it, or name another output."
            )

    def is_own(self, place: Place) -> bool:
        """Whether it is absent, empty, or as this kind of command left it."""
        url = _resolved(place)
        folder, name = Folder.holding(url)
        if not folder.exists(name):
            return True
        about: dict[str, Any] = folder.filesystem.info(folder.path(name))
        if about["type"] != "file":
            return False
        if about["size"] == 0:
            return True
        digest = folder.digest(name)
        return self._listed.get(url) == digest or os.path.exists(self._receipt(url, digest))

    @contextmanager
    def writing(self, place: Place) -> Iterator[IO[bytes]]:
        """A stream that becomes `place`, whole or not at all. A link keeps pointing at it."""
        if _is_stream(place):
            with naming(place), open(place, "ab") as stream:
                yield stream
            return
        self.require_own(place)
        url = _resolved(place)
        folder, name = Folder.holding(url)
        with folder.writing(name) as stream:
            yield stream
            stream.flush()
            self.require_own(place)  # The work may have taken hours.
            staged, staged_name = Folder.holding(stream.name)
            self._keep_receipt(url, staged.digest(staged_name))

    def adopt(self, place: Place) -> None:
        """Keep a receipt for a file that this command has just written in another way."""
        folder, name = Folder.holding(url := _resolved(place))
        self._keep_receipt(url, folder.digest(name))

    def write(self, place: Place, content: bytes) -> None:
        with self.writing(place) as stream:
            stream.write(content)

    def remove(self, place: Place) -> None:
        self.require_own(place)
        folder, name = Folder.holding(place)
        folder.remove(name)

    def _keep_receipt(self, url: str, digest: str) -> None:
        with suppress(OSError):  # With no receipt, the next run asks for the file's removal.
            cache_home().mkdir(mode=0o700, parents=True, exist_ok=True)
            (receipt := self._receipt(url, digest)).parent.mkdir(exist_ok=True)
            receipt.touch()

    def _receipt(self, url: str, digest: str) -> Path:
        return cache_home() / "written" / content_hash(ascii((self._kind, url, digest)))


class _TrialOverError(Exception):
    """Ends a trial write, so that its file never appears."""


def _resolved(place: Place) -> str:
    folder = Folder.at(place)
    if folder.is_local:
        return os.path.realpath(folder.url)
    return f"{folder.url.partition('://')[0]}://{posixpath.normpath(folder.path())}"


def _is_same(url: str, other: str) -> bool:
    """Hard links count too."""
    are_local = os.path.exists(url) and os.path.exists(other)
    return url == other or (are_local and os.path.samefile(url, other))


def _is_stream(place: Place) -> bool:
    """A terminal, pipe or device holds nothing to lose, and a rename would replace it."""
    is_special = os.path.exists(place) and not (os.path.isfile(place) or os.path.isdir(place))
    return is_special or os.fspath(place) in _STREAMS
