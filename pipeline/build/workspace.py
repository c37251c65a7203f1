"""The files of a corpus that is being built. Every write is whole, and safe to repeat."""

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ...compiler import Compiler
from ...files.context import unpack_context
from ...files.folder import Folder
from ...files.outputs import Outputs
from ...schemas import Drop, Program
from ...schemas.manifest import WORK, context_path
from .cut_store import CutStore, record_line
from .own_files import WRITTEN
from .recut import Recutter
from .settings import Settings
from .shards import encode_shard
from .units import DROPS, Tally, build_programs

_UNITS, _MARKS, _PLAN = f"{WORK}/units", f"{WORK}/done", f"{WORK}/plan.json"


@dataclass(frozen=True)
class Workspace:
    folder: Folder

    def write(self, name: str, content: bytes) -> None:
        """A file of the corpus itself replaces only what a run has written."""
        if not name.startswith(WORK):
            place, listed = f"{self.folder.url}/{name}", {}
            if self.folder.exists(name):
                digest = self.folder.digest(name)
                listed = {place: digest} if self.folder.exists(f"{WRITTEN}/{digest}") else {}
                Outputs("corpus", listed=listed).require_own(place)
            self.write(f"{WRITTEN}/{hashlib.sha256(content).hexdigest()}", b"")
        self.folder.write(name, content, staging=WORK)

    def write_json(self, name: str, value: object) -> None:
        self.write(name, (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode())

    def store(self, unit: str, lines: Iterable[bytes]) -> None:
        """Keep each `record_line` of a unit. A unit of drops is done as soon as it is stored."""
        if not unit.startswith(DROPS):
            self.write(f"{_UNITS}/{unit}", gzip.compress(b"".join(lines), 1, mtime=0))
            return
        drops, tally = [Drop(**json.loads(line)) for line in lines], Tally()
        drops.sort(key=lambda one: (one.source, one.id, one.message, one.reason))
        for dropped in drops:
            tally.count_drop(dropped)
        self.mark_done(unit, drops, tally)

    def store_record_count(self, records: int) -> None:
        tally = Tally()
        tally.counts["input"]["records"] = records
        self.mark_done("records", [], tally)

    def seal_plan(self) -> None:
        """List the units: the slower language first, and those of one prelude side by side."""
        units = self.folder.entries(_UNITS)
        self.write_json(_PLAN, sorted(units, key=lambda name: "-cpp-" not in name))

    def plan(self) -> list[str] | None:
        return self.folder.read_json(_PLAN) if self.folder.exists(_PLAN) else None

    def build_unit(self, unit: str, settings: Settings, compiler: Compiler) -> None:
        if self.folder.exists(f"{_MARKS}/{unit}"):
            return
        lines = gzip.decompress(self.folder.read(f"{_UNITS}/{unit}")).splitlines()
        programs = [Program.from_json(json.loads(line)) for line in lines]
        cut = {one.source for one in programs if one.flags is not None}
        headers = {source: self._headers(source) for source in cut}
        programs = [replace(one, headers=headers.get(one.source, ())) for one in programs]
        check = Recutter(CutStore(self.folder), settings).check
        tables, drops, tally = build_programs(programs, settings, compiler, check)
        if tables:
            shard, content = encode_shard(unit, tables)
            self.write(shard.path, content)
            tally.shards.append(shard)
        self.mark_done(unit, drops, tally)

    def done(self) -> set[str]:
        return set(self.folder.entries(_MARKS))

    def tallies(self, units: Iterable[str]) -> Iterator[Tally]:
        for unit in sorted(units):
            yield Tally.from_json(self.folder.read_json(f"{_MARKS}/{unit}"))

    def _headers(self, source: str) -> tuple[str, ...]:
        """A project's rows are made with the corpus's own copy of its headers."""
        return unpack_context(self.folder.read(context_path(source)), context_path(source))

    def mark_done(self, unit: str, drops: list[Drop], tally: Tally) -> None:
        if drops:
            self.write(f"dropped/{unit}.jsonl", b"".join(map(record_line, drops)))
        self.write_json(f"{_MARKS}/{unit}", tally.to_json())
