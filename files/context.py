"""A context is the archive of the headers that one source's rows need."""

import gzip
import hashlib
import io
import os
import shutil
import tarfile
import tempfile
import threading
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from ..schemas import RepairforgeError
from .atomic import naming
from .scratch import scratch_root

MOST_BYTES, MOST_MEMBERS = 256 << 20, 100_000
_unpacking = threading.Lock()


def pack_context(files: Mapping[str, bytes], folders: Iterable[str] = ()) -> bytes:
    """The same bytes for the same headers, whoever packs them and whenever."""
    named = {*map(PurePosixPath, folders), *(PurePosixPath(name).parent for name in files)}
    every_folder = {str(one) for folder in named for one in (folder, *folder.parents)} - {"."}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name in sorted({*every_folder, *files}):
            member = tarfile.TarInfo(name)
            if name in every_folder:
                member.type, member.mode = tarfile.DIRTYPE, 0o755
                archive.addfile(member)
            else:
                member.size = len(files[name])
                archive.addfile(member, io.BytesIO(files[name]))
    if packed.tell() > MOST_BYTES or len(files) + len(every_folder) > MOST_MEMBERS:
        raise RepairforgeError(
            f"A project's headers are over the limit of {MOST_BYTES >> 20} MiB or "
            f"{MOST_MEMBERS:,} files. Take a part of it with --limit."
        )
    return gzip.compress(packed.getvalue(), 6, mtime=0)


def unpack_context(archive: bytes, name: str, into: Path | None = None) -> tuple[str, ...]:
    """The top folders of a stranger's archive, as `Unit.headers` takes them.

    An archive is unpacked once, below `into` or else in a folder that lasts as long as the process.
    """
    with _unpacking:
        parent = into or scratch_root() / "headers"
        target = parent / hashlib.sha256(archive).hexdigest()[:32]
        if not target.exists():
            parent.mkdir(parents=True, exist_ok=True)
            attempt = Path(tempfile.mkdtemp(dir=parent))
            try:
                _extract(archive, name, attempt)
                attempt.rename(target)
            except OSError:
                if not target.exists():  # Else another process was first.
                    raise
            finally:
                shutil.rmtree(attempt, ignore_errors=True)
    return tuple(sorted(str(folder) for folder in target.iterdir()))


def _extract(archive: bytes, name: str, folder: Path) -> None:
    try:
        content = gzip.open(io.BytesIO(archive)).read(MOST_BYTES + 1)  # noqa: SIM115
        if len(content) > MOST_BYTES:
            raise tarfile.TarError(f"it unpacks to over {MOST_BYTES >> 20} MiB")
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as members:
            for count, member in enumerate(members, 1):
                if count > MOST_MEMBERS:
                    raise tarfile.TarError(f"it has over {MOST_MEMBERS:,} members")
                _write(member, content, folder)
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error, ValueError) as error:
        raise RepairforgeError(f"{name} cannot be unpacked: {error}.") from None
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise RepairforgeError(f"{name} cannot be unpacked: a file is also a folder.") from None


def _write(member: tarfile.TarInfo, content: bytes, folder: Path) -> None:
    path = PurePosixPath(member.name)
    is_header = member.isreg() and not member.issparse() and len(path.parts) > 1
    is_inside = not path.is_absolute() and ".." not in path.parts
    is_short = len(member.name) < 1024 and all(len(os.fsencode(part)) < 256 for part in path.parts)
    if not (is_inside and is_short and (is_header or member.isdir())):
        raise tarfile.TarError(f"{member.name[:200]!r} is not a plain file in one of its folders")
    target = folder / path
    (target.parent if is_header else target).mkdir(parents=True, exist_ok=True)
    if is_header:
        with naming(target):
            target.write_bytes(content[member.offset_data : member.offset_data + member.size])
        os.utime(target, (0, 0))  # `#pragma once` knows two copies of a header by their time.
