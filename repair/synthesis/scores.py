"""How many of a search's programs pass the hidden tests, within each budget."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ...files import Place, Progress
from ...files.cache import Cache
from ...files.json_lines import Row, is_json_lines, read_objects, read_rows
from ...pipeline.sources.columns import field_of
from ...schemas import RepairforgeError
from ..rates import Rate
from ..rows import id_text
from .attempts import Attempts, RunOptions
from .inputs.testcases import read_tests


class Result(NamedTuple):
    """A row of a results file. `budget` is None where another tool has not recorded it."""

    id: str
    problem: str
    attempts: int
    program: str | None
    budget: int | None


class Success(NamedTuple):
    """Of all the programs, those `found` within a budget, and those that are also `correct`."""

    found: Rate
    correct: Rate


class SynthesisScores(NamedTuple):
    """`fates` says by id what the hidden tests made of each program that was found."""

    by_budget: dict[int, Success]
    fates: dict[str, str]

    @property
    def failures(self) -> Counter[str]:
        return Counter(fate for fate in self.fates.values() if fate != "passed")


def score_synthesis(
    results: Place,
    testcases: Place,
    options: RunOptions | None = None,
    *,
    budgets: Sequence[int] = (),
    progress: Progress | None = None,
) -> SynthesisScores:
    """By default at budgets 1, 10, 100 and so on, and at the search's own."""
    options, rows = options or RunOptions(), read_results(results)
    budgets = _budgets(rows, budgets, results)
    problems = dict.fromkeys(row.problem for row in rows)
    tests = {problem: read_tests(testcases, problem, "hidden") for problem in problems}
    found = [row for row in rows if row.program is not None and row.attempts <= budgets[-1]]
    with Cache(options.cache) as cache, Attempts(options, cache) as judge:
        verdicts = judge.map(
            lambda row: judge.verdict(row.program or "", tests[row.problem]), found, progress
        )
    fates = {row.id: str(verdict.fate) for row, verdict in zip(found, verdicts, strict=True)}

    def within(budget: int) -> Success:
        ends = [fates[row.id] for row in found if row.attempts <= budget]
        return Success(Rate(len(ends), len(rows)), Rate(ends.count("passed"), len(rows)))

    return SynthesisScores({budget: within(budget) for budget in budgets}, fates)


def read_results(results: Place) -> list[Result]:
    found: dict[str, Result] = {}
    for place, row in read_objects(results):
        result = _result(row, place)
        if found.setdefault(result.id, result) is not result:
            raise RepairforgeError(f"{place} repeats the id {result.id!r}. Keep one.")
    if not found:
        raise RepairforgeError(f"{results} has no rows.")
    return list(found.values())


def looks_like_results(place: Place) -> bool:
    with suppress(RepairforgeError):
        rows = islice(read_rows(place), 1) if is_json_lines(place) else []
        return any(isinstance(row, dict) and {"attempts", "program"} <= {*row} for _, row in rows)
    return False


def _result(row: Row, place: str) -> Result:
    name, program = field_of(row, "id"), field_of(row, "program")
    attempts, budget = _count(field_of(row, "attempts")), _count(field_of(row, "budget"))
    has_program = "program" in map(str.lower, row) and isinstance(program, str | None)
    if name is None or attempts is None or not has_program:
        raise RepairforgeError(
            f"{place} needs an `id`, a whole number of `attempts`, and a `program` that is text "
            "or null, as `synthesize` writes them."
        )
    name = id_text(name)
    problem = field_of(row, "problem") or name.partition("-")[2].rpartition("-")[0]
    if not problem:
        raise RepairforgeError(f"{place} needs a `problem`, or an id like subid-probid-workerid.")
    program = program and program.encode(errors="replace").decode()
    return Result(name, id_text(problem), attempts, program, budget)


def _count(value: object) -> int | None:
    text = id_text(value)
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _budgets(rows: Sequence[Result], asked: Sequence[int], results: Place) -> list[int]:
    searched = min((row.budget for row in rows if row.budget), default=None)
    if searched and max(asked, default=0) > searched:
        raise RepairforgeError(
            f"{results} comes from a search with a budget of {searched}, so it cannot be scored "
            f"at {max(asked)}. Run synthesize again with --budget {max(asked)}."
        )
    return sorted(set(asked or _decades(searched or max(row.attempts for row in rows))))


def _decades(largest: int) -> Iterator[int]:
    yield from (10**power for power in range(len(str(largest))))
    yield max(largest, 1)
