"""Predicts the size and cost of a run from a sample of its programs."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from ...compiler import Compiler
from ...compiler.prelude import find_prelude
from ...files import Place
from ...files.folder import Folder
from ...project.project import Project
from ...sandbox import scratch_folder
from ...schemas import Program, RepairforgeError
from ...schemas.manifest import Shard
from ..sources.listing import Listing
from ..sources.parts import is_record, read_part
from ..sources.projects.finding import find_projects
from ..sources.projects.opening import Target
from .cut_store import CutStore
from .cutting import CuttingSteps, FileJob, pack_project
from .filters import attempt_key, filter_program, token_key
from .recut import Recutter
from .settings import Settings
from .shards import encode_shard
from .units import build_programs

_PROGRAMS_TO_BUILD = 60
_RECORDS_TO_READ = 20_000
_FILES_TO_CUT = 12


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """Near-duplicates are not foreseen, so these err on the high side."""

    records: int
    sampled: int
    rows: int
    bytes: int
    core_hours: float


class _Sample(NamedTuple):
    """`programs` stand for the `kept` ones among the `records`, which take `seconds` to cut."""

    programs: list[Program]
    kept: float
    records: float
    seconds: float = 0


def estimate_corpus(
    sources: Sequence[Place] = (), settings: Settings | None = None, *, records: int | None = None
) -> Estimate:
    """Build a random sample on one core, and scale up to the sources, or to `records` like them."""
    settings = settings or Settings()
    rng = Random(settings.seed)
    found = find_projects(sources, settings.toolchain, settings.max_lines)
    rows = size = seconds = 0.0
    with Compiler(settings.toolchain) as compiler, scratch_folder() as scratch:
        steps = CuttingSteps(CutStore(Folder.at(scratch)), settings)
        samples = [
            _sample(found.list_others(settings.reading), settings, rng),
            _sample_projects(found.projects, steps, compiler, rng),
        ]
        for sample in samples:
            if built := _build(sample.programs, steps, compiler):
                scale = sample.kept / len(sample.programs)
                rows, size = rows + built[0].rows * scale, size + built[0].bytes * scale
                seconds += built[1] * scale + sample.seconds
    sampled, total = sum(len(one.programs) for one in samples), sum(one.records for one in samples)
    if not rows:
        raise RepairforgeError(f"None of the {sampled} sampled programs gave a row.")
    scale = (records or total) / total
    return Estimate(
        records=records or round(total),
        sampled=sampled,
        rows=round(rows * scale),
        bytes=round(size * scale),
        core_hours=seconds * scale / 3600,
    )


def _build(
    programs: Sequence[Program], steps: CuttingSteps, compiler: Compiler
) -> tuple[Shard, float] | None:
    """Their shard and the seconds that it took, if they give a row."""
    # A worker loads its commonest headers once, not once for each sample's worth.
    loose = (one for one in programs if one.flags is None)
    commonest = Counter((one.language, find_prelude(one.code).header) for one in loose)
    for (language, prelude), _ in commonest.most_common(1):
        compiler.first_error(compiler.toolchain.unit(prelude + "int x;\n", language))
    started = time.perf_counter()
    check = Recutter(steps.store, steps.settings).check
    tables, _, _ = build_programs(programs, steps.settings, compiler, check)
    return (encode_shard("train", tables)[0], time.perf_counter() - started) if tables else None


def _sample_projects(
    projects: Sequence[Project], steps: CuttingSteps, compiler: Compiler, rng: Random
) -> _Sample:
    """Programs from some whole files. A header is cut with a neighbour's flags."""
    store, tasks = steps.store, list[FileJob]()
    for project in (some := rng.sample(projects, min(len(projects), _FILES_TO_CUT))):
        store.add_project(*(packed := pack_project(project, steps.settings)))
        numbers = range(len(store.snapshot(packed[0]).files))
        tasks += (FileJob(packed[0], Target(number)) for number in numbers)
    chosen = rng.sample(tasks, min(len(tasks), _FILES_TO_CUT))
    started, read, programs = time.perf_counter(), 0, []
    for task in chosen:
        for found in store.records(next(steps.cut(task, compiler))):
            read += 1
            kept = isinstance(found, Program) and filter_program(found, steps.settings.max_lines)
            if isinstance(kept, Program):
                programs.append(replace(kept, headers=store.project(task.project).folders))
    scale = len(tasks) / (len(chosen) or 1) * len(projects) / (len(some) or 1)
    sample = rng.sample(programs, min(len(programs), _PROGRAMS_TO_BUILD))
    seconds = time.perf_counter() - started
    return _Sample(sample, len(programs) * scale, read * scale, seconds * scale)


def _sample(listings: Sequence[Listing], settings: Settings, rng: Random) -> _Sample:
    """Programs from some whole parts."""
    parts = [part for listing in listings for part in listing.parts]
    rng.shuffle(parts)
    sample: list[Program] = []
    keys: set[str] = set()
    read = size = 0
    for part in parts:
        for found in filter(is_record, read_part(part, settings.reading)):
            read += 1
            kept = isinstance(found, Program) and filter_program(found, settings.max_lines)
            if (
                isinstance(kept, Program)
                and (key := token_key(kept) + attempt_key(kept)) not in keys
            ):
                keys.add(key)
                sample.insert(rng.randrange(len(keys)), kept)
                del sample[_PROGRAMS_TO_BUILD:]
        size += part.size
        if read >= _RECORDS_TO_READ and not settings.reading.limit:
            break
    scale = sum(one.size for one in parts) / (size or 1)
    return _Sample(sample, len(keys) * scale, read * scale)
