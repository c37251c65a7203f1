"""An export's folder: its files, and the record that shows which of them `export` wrote."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from ....files import Place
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
    texts = license_files(project).items()
    return "".join(f"==== {name}/{file} ====\n\n{text}\n\n" for file, text in texts)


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

    def claim(self, name: str) -> None:
        self._outputs.claim(self._place(name))

    def append(self, name: str, content: bytes) -> None:
        if name not in self._open:
            stream = self._files.enter_context(self._outputs.writing(self._place(name)))
            self._open[name] = stream, hashlib.sha256()
        stream, checksum = self._open[name]
        stream.write(content)
        checksum.update(content)

    def finish(self, record: Mapping[str, Any]) -> list[str]:
        """Returns the split files that were kept because they are someone else's."""
        for name, (stream, _) in self._open.items():
            stream.flush()
            self._outputs.require_own(self._place(name))
        # The old files go first, so that a crash cannot leave splits of two exports side by side.
        for name in self._earlier:
            if self._outputs.is_own(self._place(name)):
                self._outputs.remove(self._place(name))
        files = {name: checksum.hexdigest() for name, (_, checksum) in self._open.items()}
        whole = {"format_version": FORMAT_VERSION, **record, "files": files}
        self._outputs.write(self._place(RECORD), (json.dumps(whole, indent=2) + "\n").encode())
        others = (name for name in map(split_file, SPLITS) if name not in files)
        return [name for name in others if self._folder.exists(name)]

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
