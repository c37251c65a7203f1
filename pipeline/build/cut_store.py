"""Projects in an unfinished corpus: their snapshots, and what cutting their files gave."""

import functools
import gzip
import json
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ...files.context import pack_context, unpack_context
from ...files.folder import Folder
from ...files.json_lines import json_line
from ...project.header_text import with_include_guards
from ...project.snapshot import Snapshot
from ...schemas import Drop, Program
from ...schemas.manifest import WORK
from ..sources.projects.cuts import CutFile, Share
from ..sources.projects.opening import Includer, Target, UnpackedProject

SNAPSHOTS, CUTS = f"{WORK}/projects", f"{WORK}/cuts"
# Reading many small objects from a bucket is mostly waiting.
_READERS = 16


@dataclass(frozen=True)
class CutStore:
    """A project's key holds a digest of its input. A file's key is that, a slash and its number."""

    folder: Folder

    def write(self, name: str, content: bytes) -> None:
        self.folder.write(name, content, staging=WORK)

    def add_project(self, key: str, packed: Sequence[bytes]) -> None:
        """`packed` is from `pack_snapshot`. The index comes last, as the mark that it is whole."""
        for suffix, content in zip(("tar.gz", "json"), packed, strict=True):
            self.write(f"{SNAPSHOTS}/{key}.{suffix}", content)

    def has_project(self, key: str) -> bool:
        return self.folder.exists(f"{SNAPSHOTS}/{key}.json")

    def snapshot(self, key: str) -> Snapshot:
        """It has no texts."""
        return Snapshot.from_json(self.folder.read_json(f"{SNAPSHOTS}/{key}.json"))

    def archive(self, key: str) -> bytes:
        return self.folder.read(f"{SNAPSHOTS}/{key}.tar.gz")

    @functools.lru_cache(maxsize=4)  # noqa: B019
    def project(self, key: str) -> UnpackedProject:
        snapshot = self.snapshot(key)
        texts = with_include_guards(replace(snapshot, texts=self.texts(key)))
        return UnpackedProject(snapshot, unpack_context(_packed(texts, snapshot), snapshot.name))

    def texts(self, key: str) -> dict[str, str]:
        """As the project has them."""
        tops = [Path(one) for one in unpack_context(self.archive(key), key)]
        files = ((top.parent, path) for top in tops for path in top.rglob("*") if path.is_file())
        return {
            str(path.relative_to(above)): path.read_bytes().decode(errors="surrogateescape")
            for above, path in files
        }

    def add_records(self, key: str, records: Iterable[Program | Drop]) -> None:
        lines = b"".join(map(record_line, records))
        self.write(records_path(key), gzip.compress(lines, 1, mtime=0))

    def records(self, key: str) -> list[Program | Drop]:
        rows = map(json.loads, gzip.decompress(self.folder.read(records_path(key))).splitlines())
        return [Drop(**row) if "reason" in row else Program.from_json(row) for row in rows]

    def add_file(self, key: str, file: CutFile) -> None:
        """Call it after `add_records`: it marks the file as done."""
        self.write(f"{CUTS}/{key}.json", json.dumps(asdict(file)).encode())

    def numbers_done(self, project: str) -> set[int]:
        names = self.folder.entries(f"{CUTS}/{project}")
        return {int(name.removesuffix(".json")) for name in names if name.endswith(".json")}

    def file(self, key: str) -> CutFile:
        return _file_from_json(self.folder.read_json(f"{CUTS}/{key}.json"))

    def files(self, project: str, numbers: Iterable[int]) -> list[CutFile]:
        with ThreadPoolExecutor(1 if self.folder.is_local else _READERS) as readers:
            return list(readers.map(self.file, (f"{project}/{number}" for number in numbers)))


def pack_snapshot(snapshot: Snapshot) -> tuple[bytes, bytes]:
    return _packed(snapshot.texts, snapshot), json.dumps(snapshot.to_json()).encode()


def _packed(texts: Mapping[str, str], snapshot: Snapshot) -> bytes:
    contents = {path: text.encode(errors="surrogateescape") for path, text in texts.items()}
    return pack_context(contents, snapshot.folders)


def records_path(key: str) -> str:
    return f"{CUTS}/{key}.gz"


def record_line(record: Program | Drop) -> bytes:
    # `asdict` copies each value, which takes longer than all the rest.
    return json_line({name: getattr(record, name) for name in record.__dataclass_fields__})


def _file_from_json(stored: Mapping[str, Any]) -> CutFile:
    def includer(fields: list[Any] | None) -> Includer | None:
        return Includer(*fields) if fields else None

    number, of_target = stored["target"]
    return replace(
        CutFile(**stored),
        target=Target(number, includer(of_target)),
        shares=[Share(*one) for one in stored["shares"]],
        as_includer=includer(stored["as_includer"]),
    )
