"""Scores whole repairs of broken programs: ours, or another model's."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from ..files.corpus import Corpus
from ..files.folder import Folder
from ..files.program_text import MOST_BYTES
from ..judge.panel import Verdict, judge_repairs
from ..pipeline.sources import ReadOptions, read_programs
from ..pipeline.sources.parts import is_record
from ..schemas import Drop, Language, Program, RepairforgeError
from ..schemas.manifest import MANIFEST, WORK
from .baseline import delete_lines
from .batch import FixOptions, Progress, fix_programs
from .rates import Rate
from .rows import (
    BrokenProgram,
    Place,
    Warn,
    field_of,
    id_text,
    is_json_lines,
    read_cases,
    read_rows,
)
from .single_step import no_rows


class Scores(NamedTuple):
    """`exact` is over the programs whose author's fix is known."""

    compiles: Rate
    careful: Rate
    exact: Rate


class Evaluation(NamedTuple):
    """Classes are those of each program's first error, commonest first."""

    overall: Scores
    baseline: Scores
    by_class: dict[str, Scores]
    baseline_by_class: dict[str, Scores]


def is_corpus(place: Place) -> bool:
    folder = Folder.at(place)
    return not is_json_lines(place) and (folder.exists(MANIFEST) or folder.exists(WORK))


def evaluate_programs(
    source: Place,
    options: FixOptions | None = None,
    *,
    predictions: Place | None = None,
    columns: Mapping[str, str] | None = None,
    split: str = "test",
    language: Language | None = None,
    limit: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    warn: Warn = lambda _: None,
) -> Evaluation:
    """Repair the programs, or take `predictions`, and judge. `split` applies to a corpus."""
    options = replace(options or FixOptions(), link=True)
    cases = _corpus_cases(source, split) if is_corpus(source) else _cases(source, columns, warn)
    known_ids = {case.id for case in cases}
    cases = [case for case in cases if language in (None, case.language)]
    if not cases:
        raise RepairforgeError(f"{source} holds no {language or 'C or C++'} programs to evaluate.")
    if limit and limit < len(cases):
        cases = Random(seed).sample(cases, limit)
    if predictions is None:
        codes, languages = [case.code for case in cases], [case.language for case in cases]
        repairs = [one.repaired for one in fix_programs(codes, languages, options, progress)]
    else:
        repairs = _predicted(predictions, cases, known_ids, warn)
    baselines = delete_lines(cases, options)
    classes = [baseline.error_class for baseline in baselines]
    ours = _scored(cases, repairs, classes, options)
    theirs = _scored(cases, [baseline.repaired for baseline in baselines], classes, options)
    return Evaluation(ours[0], theirs[0], ours[1], theirs[1])


def _scored(
    cases: Sequence[BrokenProgram],
    repairs: Sequence[str | None],
    classes: list[str],
    options: FixOptions,
) -> tuple[Scores, dict[str, Scores]]:
    _, codes, languages, fixes, *_ = zip(*cases, strict=True)
    verdicts = judge_repairs(
        codes, repairs, fixes, languages, toolchain=options.toolchain, workers=options.workers
    )
    judged = list(zip(cases, verdicts, strict=True))
    by_class = defaultdict(list)
    for kind, pair in zip(classes, judged, strict=True):
        by_class[kind].append(pair)
    order = sorted(by_class, key=lambda kind: (-len(by_class[kind]), kind))
    return _scores(judged), {kind: _scores(by_class[kind]) for kind in order}


def _scores(judged: list[tuple[BrokenProgram, Verdict]]) -> Scores:
    return Scores(
        Rate.of(verdict.compiles for _, verdict in judged),
        Rate.of(verdict.careful for _, verdict in judged),
        Rate.of(verdict.exact for case, verdict in judged if case.fixed),
    )


def _corpus_cases(source: Place, split: str) -> list[BrokenProgram]:
    columns = ["id", "broken_code", "language", "correct_code"]
    rows = Corpus(source).rows(split, columns)
    if cases := [BrokenProgram(*(row[name] for name in columns)) for row in rows]:
        return cases
    raise no_rows(source, split)


def _cases(source: Place, columns: Mapping[str, str] | None, warn: Warn) -> list[BrokenProgram]:
    found: list[BrokenProgram | str]
    if is_json_lines(source):
        found = [case for _, case in read_cases(source, columns)]
    else:
        options = ReadOptions(
            columns=dict(columns or {}), max_bytes=MOST_BYTES, accepted_only=False
        )
        found = [
            BrokenProgram(one.id, one.code, one.language) if isinstance(one, Program) else _why(one)
            for one in read_programs([source], options)
            if is_record(one)
        ]
    for reason in (case for case in found if isinstance(case, str)):
        warn(f"left out {reason}")
    return [case for case in found if isinstance(case, BrokenProgram)]


def _why(drop: Drop) -> str:
    return f"{drop.id} ({drop.reason}): {drop.message}"


def _predicted(
    place: Place, cases: Sequence[BrokenProgram], known_ids: set[str], warn: Warn
) -> list[str | None]:
    """Each case's repair. One that has none counts as a failure."""
    repairs = _read_predictions(place)
    name, count = Counter(case.id for case in cases).most_common(1)[0]
    if count > 1:
        raise RepairforgeError(f"{count} programs have the id {name!r}. Give each its own.")
    if known_ids.isdisjoint(repairs):
        raise RepairforgeError(
            f"No id in {place} is that of a program. Theirs look like {cases[0].id!r}."
        )
    if unknown := len(repairs.keys() - known_ids):
        warn(f"{unknown:,} predictions have the id of no program, and are left out")
    if missing := sum(case.id not in repairs for case in cases):
        warn(f"{missing:,} programs have no prediction, and count as not repaired")
    return [repairs.get(case.id) for case in cases]


def _read_predictions(place: Place) -> dict[str, str | None]:
    repairs: dict[str, str | None] = {}
    for number, row in read_rows(place):
        if isinstance(row, Drop):
            raise RepairforgeError(f"{row.message}. Mend or remove that line.")
        name, repaired = field_of(row, "id"), field_of(row, "repaired")
        has_both = name is not None and "repaired" in map(str.lower, row)
        if not has_both or not isinstance(repaired, str | None):
            raise RepairforgeError(
                f"{place}:{number} needs an `id`, and a `repaired` that is text or null."
            )
        if id_text(name) in repairs:
            raise RepairforgeError(f"{place}:{number} repeats the id {name!r}. Keep one of them.")
        repairs[id_text(name)] = repaired
    return repairs
