"""How an exported row names the headers that it needs: it holds their archive, or its address."""

import base64
import binascii
import functools
import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress

from ..files.cache import cache_home
from ..files.context import unpack_context
from ..files.folder import Folder
from ..schemas import RepairforgeError

_INLINE = "data:application/gzip;base64,"
_MOST_INLINE_BYTES = 1 << 16
_MOVED_TO = "REPAIRFORGE_EXPORT"
_NAME = re.compile(r"context/[0-9a-f]{64}\.tar\.gz")


def context_reference(archive: bytes, export: Folder) -> str:
    """A row's `context`. Each row repeats it, so a large archive is written into `export` instead.

    A reward sees only rows, and cannot know where their export lies. The user's cache gets a copy.
    """
    if len(archive) <= _MOST_INLINE_BYTES:
        return _INLINE + base64.b64encode(archive).decode()
    export.write(name := _name(archive), archive)
    with suppress(OSError, RuntimeError, RepairforgeError):
        cache_home().mkdir(mode=0o700, parents=True, exist_ok=True)
        Folder.at(cache_home()).write(name, archive)
    return name


def remove_other_contexts(export: Folder, references: Iterable[str]) -> None:
    """Those that an earlier export left."""
    stored = {f"context/{file}" for file in export.entries("context")}
    for name in filter(_NAME.fullmatch, stored.difference(references)):
        export.remove(name)


@functools.lru_cache(maxsize=256)
def headers_in(reference: str, export: str | None = None) -> tuple[str, ...]:
    """The folders of a stranger's `context`, unpacked, as `Unit.headers` takes them."""
    if not reference:
        return ()
    if _NAME.fullmatch(reference):
        return unpack_context(_stored(reference, export), reference)
    with suppress(binascii.Error):
        if reference.startswith(_INLINE):
            return unpack_context(base64.b64decode(reference[len(_INLINE) :]), "A row's context")
    raise RepairforgeError(f"A row's context is not one that `export` wrote: {reference[:60]!r}.")


def _name(archive: bytes) -> str:
    return f"context/{hashlib.sha256(archive).hexdigest()}.tar.gz"


def _stored(name: str, export: str | None) -> bytes:
    for place in filter(None, (export, os.getenv(_MOVED_TO), ".", str(cache_home()))):
        if (folder := Folder.at(place)).exists(name):
            if _name(archive := folder.read(name)) != name:
                raise RepairforgeError(f"{folder}/{name} is damaged. Export the corpus again.")
            return archive
    raise RepairforgeError(
        f"The rows need the headers in their export's {name}.\n"
        f"Set {_MOVED_TO} to the export's folder."
    )
