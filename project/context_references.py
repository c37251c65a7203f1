"""How an exported row names the headers that it needs: by their archive's checksum."""

import base64
import binascii
import functools
import glob
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from ..files.cache import cache_home
from ..files.context import unpack_context
from ..files.folder import Folder
from ..schemas import RepairforgeError
from .hub_exports import exports_from_the_hub

# Rows of export format 1 hold a small archive themselves.
_INLINE = "data:application/gzip;base64,"
_MOST_FOLDERS_DOWN = 3
_MOVED_TO = "REPAIRFORGE_EXPORT"
_NAME = re.compile(r"context/[0-9a-f]{64}\.tar\.gz")


def context_reference(archive: bytes) -> str:
    """A row's `context`: the name that the archive has in its export.

    A reward sees only rows, and cannot know where their export lies. The user's cache gets a copy.
    """
    name = _name(archive)
    with suppress(OSError, RuntimeError, RepairforgeError):
        cache_home().mkdir(mode=0o700, parents=True, exist_ok=True)
        Folder.at(cache_home()).write(name, archive)
    return name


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


def archive_of(reference: str, export: str | None = None) -> bytes:
    """The stored project that an exported task's `context` names."""
    if not _NAME.fullmatch(reference):
        raise RepairforgeError(
            f"A task's context is not one that `export` wrote: {reference[:60]!r}."
        )
    return _stored(reference, export)


def _name(archive: bytes) -> str:
    return f"context/{hashlib.sha256(archive).hexdigest()}.tar.gz"


def _stored(name: str, export: str | None) -> bytes:
    named = [place for place in (export, os.getenv(_MOVED_TO), str(cache_home())) if place]
    named.sort(key=lambda place: "://" in place)  # A copy on this machine saves a download.
    for place in chain(named, _exports_near_here(name)):
        if archive := _read(Folder.at(place), name):
            return archive
    faults = []
    for place in exports_from_the_hub():
        try:
            if archive := _read(Folder.at(place), name):
                return archive
        except RepairforgeError as fault:  # It may be another export's, which has since gone.
            faults.append(f"\n{fault}")
    raise RepairforgeError(
        f"The rows need the files in their export's {name}.\n"
        f"Set {_MOVED_TO} to the export's folder, or to its hf://datasets/OWNER/NAME."
        + "".join(faults[:1])
    )


def _read(folder: Folder, name: str) -> bytes | None:
    if not folder.exists(name):
        return None
    if _name(archive := folder.read(name)) != name:
        raise RepairforgeError(f"{folder}/{name} is damaged. Export the corpus again.")
    if not folder.is_local:
        context_reference(archive)  # It keeps a copy, so that a machine downloads it once.
    return archive


def _exports_near_here(name: str) -> Iterator[str]:
    """An export that was moved is most often in or below the folder where training runs."""
    for depth in range(_MOST_FOLDERS_DOWN + 1):
        for found in glob.iglob("./" + "*/" * depth + name):
            yield found.removesuffix(name)
