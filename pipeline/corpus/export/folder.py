"""An export's folder: its files, and the record that shows which of them `export` wrote."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ....files import Place
from ....files.atomic import naming
from ....files.folder import Folder
from ....files.locks import exclusive
from ....files.outputs import Outputs
from ....project.provenance import license_files
from ....schemas import SPLITS, RepairforgeError

# Hidden, so that `datasets` does not take it for data.
RECORD = ".repairforge-export"
FORMAT_VERSION = 2
NOTICES = "NOTICES"


def split_file(split: str) -> str:
    return f"{split}.jsonl"


def notices_in(project: Path, name: str) -> str:
    """Licences ask that their text go with every copy of the code."""
    return "".join(
        f"==== {Path(name, folder.relative_to(project), file)} ====\n\n{text}\n\n"
        for folder in sorted(project.glob("**/"))
        for file, text in license_files(folder).items()
    )


def read_record(folder: Folder) -> dict[str, Any] | None:
    """None if the folder is not an export. Format 1 has no `files`."""
    if not folder.exists(RECORD):
        return None
    record = folder.read_json(RECORD)
    version = record.get("format_version") if isinstance(record, dict) else None
    if not isinstance(version, int) or not isinstance(record.get("files", {}), dict):
        raise RepairforgeError(f"{folder}/{RECORD} is damaged. Export into another folder.")
    if version > FORMAT_VERSION:
        raise RepairforgeError(
            f"{folder} is an export of format {version}. Upgrade repairforge to read it."
        )
    return dict(record)


class ExportWriter:
    """Its files appear together when it is finished, in place of those of an earlier export."""

    def __init__(self, folder: Folder, inputs: Iterable[Place | None], files: ExitStack) -> None:
        self._folder, self._files = folder, files
        record = read_record(folder)
        listed = record.get("files", {}) if record else {}
        self._earlier = [name for name in listed if _is_export_file(name)]
        checksums = {name: listed[name] for name in self._earlier}
        checksums |= {RECORD: folder.digest(RECORD)} if record else {}
        places = {self._place(name): checksum for name, checksum in checksums.items()}
        self._outputs = Outputs("export", inputs, places)
        self._open: dict[str, tuple[IO[bytes], Any]] = {}
        # The checksum of each file that was `put`, and each content's offset and size in `_spool`.
        self._waiting: dict[str, str] = {}
        self._spooled: dict[str, tuple[int, int]] = {}

    def claim(self, name: str) -> None:
        self._outputs.claim(self._place(name))

    def append(self, name: str, content: bytes) -> None:
        if name not in self._open:
            stream = self._files.enter_context(self._outputs.writing(self._place(name)))
            self._open[name] = stream, hashlib.sha256()
        stream, checksum = self._open[name]
        stream.write(content)
        checksum.update(content)

    def put(self, name: str, content: bytes) -> None:
        """A whole file, which is not held open, so there may be very many.

        On a disk a `.sh` file is executable, and equal `.tar.gz` files are hard links.
        """
        self._outputs.require_own(self._place(name))
        self._waiting[name] = checksum = hashlib.sha256(content).hexdigest()
        if checksum not in self._spooled:
            with naming(self._folder.url):
                self._spooled[checksum] = self._spool.tell(), len(content)
                self._spool.write(content)
                self._spool.flush()

    def finish(self, record: Mapping[str, Any]) -> list[str]:
        """Returns the split files that were kept because they are someone else's."""
        for stream, _ in self._open.values():
            stream.flush()
        for name in (*self._open, *self._waiting):
            self._outputs.require_own(self._place(name))
        # The old files go first, so that a crash cannot leave splits of two exports side by side.
        for name in self._earlier:
            if self._outputs.is_own(self._place(name)):
                self._outputs.remove(self._place(name))
                self._remove_empty_folders_above(name)
        files = {name: checksum.hexdigest() for name, (_, checksum) in self._open.items()}
        files |= self._waiting
        whole = {"format_version": FORMAT_VERSION, **record, "files": files}
        self._outputs.write(self._place(RECORD), (json.dumps(whole, indent=2) + "\n").encode())
        self._write_waiting()  # After the record, which shows whose they are if this is cut short.
        others = (name for split in SPLITS for name in (split_file(split), f"{split}.parquet"))
        return [name for name in others if name not in files and self._folder.exists(name)]

    @cached_property
    def _spool(self) -> IO[bytes]:
        """It has no name, so even a killed run leaves nothing behind."""
        folder = self._folder.path() if self._folder.is_local else None
        return self._files.enter_context(tempfile.TemporaryFile(dir=folder))

    def _write_waiting(self) -> None:
        first_copies: dict[str, str] = {}
        for name, checksum in self._waiting.items():
            path = Path(self._folder.path(name))
            if checksum in first_copies:
                with suppress(OSError):  # Some disks have no hard links, and all limit them.
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.hardlink_to(first_copies[checksum])
                    continue
            offset, size = self._spooled[checksum]
            with self._folder.writing(name) as stream:
                stream.write(os.pread(self._spool.fileno(), size, offset))
            if self._folder.is_local and name.endswith(".tar.gz"):
                first_copies[checksum] = str(path)
            elif self._folder.is_local and name.endswith(".sh"):
                path.chmod((mode := path.stat().st_mode) | (mode & 0o444) >> 2)

    def _remove_empty_folders_above(self, name: str) -> None:
        with suppress(OSError):
            for parent in PurePosixPath(name).parents[:-1] if self._folder.is_local else ():
                os.rmdir(self._folder.path(str(parent)))

    def _place(self, name: str) -> str:
        return f"{self._folder.url}/{name}"


@contextmanager
def writing_export(out: Place, inputs: Iterable[Place | None]) -> Iterator[ExportWriter]:
    folder = Folder.at(out)
    if folder.url.startswith("hf://"):
        raise RepairforgeError("Export to a disk or a bucket, then upload it with `hf upload`.")
    with exclusive(folder), ExitStack() as files:
        yield ExportWriter(folder, inputs, files)


def _is_export_file(name: str) -> bool:
    """A record may be a stranger's, so it cannot name a file outside the folder."""
    return not name.startswith("/") and ".." not in name.split("/")
