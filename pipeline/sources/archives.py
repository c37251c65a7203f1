"""The files in zip and tar archives. Nothing is unpacked to a path that the archive chooses."""

import functools
import re
import shutil
import stat
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO, cast

from ...files.budget import Budget, most_held
from ...files.compression import decompressed, suffix_by_content
from ...files.folder import Folder
from ...sandbox import scratch_folder
from ...schemas import Drop, RepairforgeError
from . import codenet
from .files import File, table_reader
from .options import ReadOptions
from .records import IGNORED_FILE

_ARCHIVE = re.compile(r".*\.(zip|tar|tgz|tar\.(gz|bz2|xz|zst))", re.IGNORECASE | re.DOTALL)
_LONGEST_NAME, _LARGEST_HEADER = 1024, 1 << 18
# zipfile unpacks bzip2 and LZMA with no bound on what one read gives.
_STREAMED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# A member's path, and its content unless it is a link or a device.
_TarMembers = Iterator[tuple[str, IO[bytes] | None]]


def is_archive(name: str) -> bool:
    return _ARCHIVE.fullmatch(name) is not None


def archive_files(
    folder: Folder,
    name: str,
    options: ReadOptions,
    span: range | None = None,
    budget: Budget | None = None,
) -> Iterator[File | Drop]:
    """Each member of a zip or tar archive. Read one before asking for the next."""
    with folder.open(name) as stream:
        budget = budget or Budget.of(stream, name, options.max_unpacked_bytes)
        if name.lower().endswith(".zip"):
            yield from _zip_files(stream, name, budget, span)
        else:
            ahead = _second_pass(folder, name, options)
            yield from _tar_files(_tar_members(stream, name, budget), ahead)


def zip_members(archive: zipfile.ZipFile, name: str, budget: Budget) -> list[zipfile.ZipInfo]:
    files = [member for member in archive.infolist() if not member.is_dir()]
    # zipfile never gives more than a member's stated size.
    budget.spend_bytes(sum(member.file_size for member in files))
    for member in files:
        largest = most_held(member.compress_size)
        if member.compress_type not in _STREAMED_METHODS and member.file_size > largest:
            raise RepairforgeError(
                f"{name}: {member.filename} would take over {largest >> 20:,} MiB of memory to "
                "unpack. Unpack the archive yourself."
            )
    return sorted(files, key=lambda member: member.filename)


def _zip_files(
    stream: IO[bytes], name: str, budget: Budget, span: range | None
) -> Iterator[File | Drop]:
    with zipfile.ZipFile(stream) as archive:
        members = zip_members(archive, name, budget)
        present = {member.filename for member in members}

        @functools.lru_cache(maxsize=4)
        def verdicts(path: str) -> codenet.Verdicts | None:
            return codenet.Verdicts(archive.open(path)) if path in present else None

        for member in members[span.start : span.stop] if span else members:
            path = _relative(member.filename)
            if stat.S_ISLNK(member.external_attr >> 16):
                yield _link(path)
            else:
                yield File(path, functools.partial(archive.open, member), verdicts)


def _tar_files(members: _TarMembers, ahead: _TarMembers) -> Iterator[File | Drop]:
    """CodeNet's metadata can come after the programs, so `ahead` runs on to it when needed."""
    known: dict[str, codenet.Verdicts] = {}

    def verdicts(wanted: str) -> codenet.Verdicts | None:
        while wanted not in known and (member := next(ahead, None)):
            if member[1] and codenet.METADATA.fullmatch(member[0]):
                known[member[0]] = codenet.Verdicts(member[1])
        return known.get(wanted)

    for path, data in members:
        yield File(path, functools.partial(_opened, data, path), verdicts) if data else _link(path)


def _second_pass(folder: Folder, name: str, options: ReadOptions) -> _TarMembers:
    with folder.open(name) as stream:
        yield from _tar_members(stream, name, Budget.of(stream, name, options.max_unpacked_bytes))


def _tar_members(stream: IO[bytes], name: str, budget: Budget) -> _TarMembers:
    # A browser may have unpacked a `.tar.gz` and kept its name.
    suffix = suffix_by_content(stream)
    content = _TarContent(decompressed(stream, name, budget, suffix), name)
    archive = tarfile.TarFile(fileobj=cast(IO[bytes], content))
    while member := content.next_member(archive):
        # A long header takes as long to parse as many records.
        budget.spend_records(max(1, (member.offset_data - member.offset) // 2048))
        if member.issparse() or not suffix:  # Else it is spent as it is unpacked.
            budget.spend_bytes(member.size)
        if not member.isdir():
            yield _relative(member.name), archive.extractfile(member) if member.isfile() else None


class _TarContent:
    """tarfile holds a header of any size in memory, so what it reads for one is counted here."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream, self._name = stream, name
        self._header_size: int | None = 0  # Opening an archive reads its first header.
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def next_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo | None:
        self._header_size = 0
        member = archive.next()
        self._header_size = None
        archive.members.clear()  # type: ignore[attr-defined]  # It would keep millions.
        archive.pax_headers = {}
        if member and len(member.name) > _LONGEST_NAME:
            raise self._refusal()
        return member

    def read(self, size: int) -> bytes:
        if self._header_size is not None:
            self._header_size += size
            if size < 0 or self._header_size > _LARGEST_HEADER:
                raise self._refusal()
        return self._stream.read(size)

    def _refusal(self) -> RepairforgeError:
        return RepairforgeError(
            f"{self._name} has a member whose name is over the limit of {_LONGEST_NAME:,} "
            f"characters, or whose header is over {_LARGEST_HEADER >> 10} KiB. "
            "Replace or remove the archive."
        )


def _opened(data: IO[bytes], path: str) -> IO[bytes]:
    """A table's reader seeks back, which would start a compressed archive again from the top."""
    if table_reader(path) is None:
        return data
    with scratch_folder() as folder, open(folder / "copy", "wb") as copy:
        shutil.copyfileobj(data, copy)
        return open(copy.name, "rb")  # It outlasts its name.


def _link(path: str) -> Drop:
    return Drop(path, IGNORED_FILE, "a link or a device in an archive")


def _relative(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./").lstrip("/")
