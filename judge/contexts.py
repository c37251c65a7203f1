"""How an exported row names the headers that it needs: it holds their archive, or its address."""

import base64
import binascii
import functools
import hashlib
import os

from ..files.context import unpack_context
from ..files.folder import Folder
from ..schemas import RepairforgeError

_INLINE = "data:application/gzip;base64,"
_MOST_INLINE_BYTES = 1 << 16
_MOVED_TO = "REPAIRFORGE_EXPORT"


def context_reference(archive: bytes, export: Folder) -> str:
    """A row's `context`. A large archive is written into `export`, since each row repeats this."""
    if len(archive) <= _MOST_INLINE_BYTES:
        return _INLINE + base64.b64encode(archive).decode()
    export.write(name := _name(archive), archive)
    return f"{os.path.abspath(export.url) if export.is_local else export.url}/{name}"


@functools.lru_cache(maxsize=256)
def headers_in(reference: str) -> tuple[str, ...]:
    """The folders of a stranger's `context`, unpacked, as `Unit.headers` takes them."""
    if not reference:
        return ()
    if not reference.startswith(_INLINE):
        return unpack_context(_fetched(reference), reference)
    try:
        return unpack_context(base64.b64decode(reference[len(_INLINE) :]), "A row's context")
    except binascii.Error as error:
        raise RepairforgeError(f"A row's context cannot be unpacked: {error}.") from None


def _name(archive: bytes) -> str:
    return f"context/{hashlib.sha256(archive).hexdigest()}.tar.gz"


def _fetched(reference: str) -> bytes:
    export, _, file = reference.rpartition("/context/")
    name = f"context/{file}"
    for place in filter(None, (os.getenv(_MOVED_TO), export, os.path.basename(export), ".")):
        if (folder := Folder.at(place)).exists(name):
            if _name(archive := folder.read(name)) != name:
                raise RepairforgeError(f"{folder}/{name} is damaged. Export the corpus again.")
            return archive
    raise RepairforgeError(
        f"The rows need the headers in {reference[:300]}, which is missing.\n"
        f"If the export has moved, set {_MOVED_TO} to its folder."
    )
