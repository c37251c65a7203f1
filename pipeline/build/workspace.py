"""The files of a corpus that is being built. Every write is whole, and safe to repeat."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

from ...compiler import Compiler
from ...files.folder import Folder
from ...schemas import Drop, Program
from ...schemas.manifest import WORK
from .settings import Settings
from .units import DROPS, Tally, build_programs, encode_shard

UNREADABLE = ("malformed", "not_utf8", "too_large")
_UNITS, _MARKS, _PLAN = f"{WORK}/units", f"{WORK}/done", f"{WORK}/plan.json"


@dataclass(frozen=True)
class Workspace:
    folder: Folder

    def write(self, name: str, content: bytes) -> None:
        self.folder.write(name, content, staging=WORK)

    def write_json(self, name: str, value: object) -> None:
        self.folder.write_json(name, value, staging=WORK)

    def store_unit(self, unit: str, programs: Iterable[Program]) -> None:
        self.write(f"{_UNITS}/{unit}", gzip.compress(_as_lines(programs), 1, mtime=0))

    def store_drops(self, unit: str, drops: Iterable[Drop]) -> None:
        """Records that were dropped before any unit was made of them."""
        ordered, tally = sorted(drops, key=lambda one: (one.source, one.id, one.message)), Tally()
        for dropped in ordered:
            tally.count_drop(dropped)
        self._mark_done(unit, ordered, tally)

    def store_record_count(self, records: int) -> None:
        tally = Tally()
        tally.counts["input"]["records"] = records
        self._mark_done("records", [], tally)

    def seal_plan(self) -> None:
        """List the units, dearest first, so that dealing them out in turn is fair."""
        sizes = {name: about["size"] for name, about in self.folder.entries(_UNITS).items()}
        self.write_json(_PLAN, sorted(sizes, key=lambda name: ("-cpp-" not in name, -sizes[name])))

    def plan(self) -> list[str] | None:
        return self.folder.read_json(_PLAN) if self.folder.exists(_PLAN) else None

    def build_unit(self, unit: str, settings: Settings, compiler: Compiler) -> None:
        if self.folder.exists(f"{_MARKS}/{unit}"):
            return
        lines = gzip.decompress(self.folder.read(f"{_UNITS}/{unit}")).splitlines()
        programs = [Program.from_json(json.loads(line)) for line in lines]
        tables, drops, tally = build_programs(programs, settings, compiler)
        if tables:
            shard, content = encode_shard(unit, tables)
            self.write(shard.path, content)
            tally.shards.append(shard)
        self._mark_done(unit, drops, tally)

    def done(self) -> set[str]:
        return set(self.folder.entries(_MARKS))

    def tallies(self, units: Iterable[str]) -> Iterator[Tally]:
        for unit in sorted(units):
            yield Tally.from_json(self.folder.read_json(f"{_MARKS}/{unit}"))

    def _mark_done(self, unit: str, drops: list[Drop], tally: Tally) -> None:
        if drops:
            self.write(f"dropped/{unit}.jsonl", _as_lines(drops))
        self.write_json(f"{_MARKS}/{unit}", tally.to_json())


def unreadable_records(out: str) -> Iterator[str]:
    """The file, line and fault of each record of a corpus's input that could not be read."""
    folder = Folder.at(out)
    for name in folder.entries("dropped"):
        for line in folder.read(f"dropped/{name}").splitlines() if name.startswith(DROPS) else ():
            if (dropped := Drop(**json.loads(line))).reason in UNREADABLE:
                yield dropped.message


def _as_lines(records: Iterable[Program | Drop]) -> bytes:
    return "".join(json.dumps(asdict(one), ensure_ascii=False) + "\n" for one in records).encode()
