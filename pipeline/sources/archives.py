"""The files in zip and tar archives. Nothing is unpacked to a path that the archive chooses."""

import functools
import io
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from typing import IO

from ...schemas import RepairforgeError
from .files import File, table_reader
from .layouts import CODENET_METADATA, codenet_accepted
from .options import ReadOptions

_ARCHIVE = re.compile(r".*\.(zip|tar|tgz|tar\.(gz|bz2|xz))", re.IGNORECASE | re.DOTALL)


def is_archive(name: str) -> bool:
    return _ARCHIVE.fullmatch(name) is not None


def zip_members(archive: zipfile.ZipFile, name: str, options: ReadOptions) -> list[str]:
    files = [member for member in archive.infolist() if not member.is_dir()]
    # zipfile never gives more than a member's stated size.
    _require_within_limit(sum(member.file_size for member in files), name, options)
    return sorted(member.filename for member in files)


def zip_files(
    stream: IO[bytes], name: str, options: ReadOptions, span: range | None
) -> Iterator[File]:
    with zipfile.ZipFile(stream) as archive:
        members = zip_members(archive, name, options)
        present = set(members)

        @functools.lru_cache(maxsize=4)
        def accepted(path: str) -> frozenset[str] | None:
            return codenet_accepted(archive.open(path)) if path in present else None

        for member in members[span.start : span.stop] if span else members:
            yield File(_relative(member), functools.partial(archive.open, member), accepted)


def tar_files(open_tar: Callable[[], IO[bytes]], name: str, options: ReadOptions) -> Iterator[File]:
    @functools.cache
    def all_accepted() -> dict[str, frozenset[str]]:
        """Metadata can come after the programs, so it takes a pass of its own."""
        members = _tar_members(open_tar, name, options)
        return {
            path: codenet_accepted(data)
            for path, data in members
            if CODENET_METADATA.fullmatch(path)
        }

    for path, data in _tar_members(open_tar, name, options):
        opener = functools.partial(_opened, data, seekable=table_reader(path) is not None)
        yield File(path, opener, lambda metadata: all_accepted().get(metadata))


def _tar_members(
    open_tar: Callable[[], IO[bytes]], name: str, options: ReadOptions
) -> Iterator[tuple[str, IO[bytes]]]:
    unpacked = 0
    with open_tar() as stream, tarfile.open(fileobj=stream, mode="r:*") as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep millions.
            unpacked += member.size + tarfile.BLOCKSIZE
            _require_within_limit(unpacked, name, options)
            if member.isfile() and (data := archive.extractfile(member)):
                yield _relative(member.name), data
            elif not member.isdir():
                yield f"{_relative(member.name)} (a link)", io.BytesIO()


def _opened(data: IO[bytes], *, seekable: bool) -> IO[bytes]:
    """Seeking back in a compressed archive would start it again from the top."""
    if not seekable:
        return data
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    shutil.copyfileobj(data, copy)
    copy.seek(0)
    return copy


def _relative(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./").lstrip("/")


def _require_within_limit(size: int, name: str, options: ReadOptions) -> None:
    if size > options.max_unpacked_bytes:
        raise RepairforgeError(
            f"{name} unpacks to more than the limit of {options.max_unpacked_bytes / 2**30:g} GiB. "
            "If that is expected, raise --max-unpacked-gb."
        )
