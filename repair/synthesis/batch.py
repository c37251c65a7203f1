"""Search for each program of a table, and write what was found."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, get_args

from ...files import Place, Progress
from ...files.cache import Cache
from ...files.json_lines import Row, write_rows
from ...files.outputs import Outputs
from ...schemas import RepairforgeError
from .attempts import Attempts, RunOptions
from .inputs.candidates import read_translations
from .inputs.testcases import read_tests
from .lines.sketch import Sketch
from .search.advice import ModelAdviser, rule_advice
from .search.loop import search
from .search.strategies import MarkDown, Plain, Repair

StrategyName = Literal["repair", "mark-down", "plain"]


@dataclass(frozen=True, kw_only=True)
class SearchOptions(RunOptions):
    """The fields after `strategy` are for `repair`. A beam of 0 means no model."""

    budget: int = 10
    strategy: StrategyName = "repair"
    model: Place | None = None
    beam: int = 8
    pseudocode: bool = True
    rules: bool = True
    lessons: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.budget < 1 or self.beam < 0:
            raise RepairforgeError("budget must be at least 1, and beam at least 0.")
        if self.strategy not in (names := get_args(StrategyName)):
            raise RepairforgeError(f"strategy is one of {', '.join(names)}.")


class Synthesis(NamedTuple):
    """`skipped` programs had no candidates. `fates` counts what became of all the attempts."""

    searched: int
    found: int
    skipped: int
    fates: Counter[str]


def synthesize(
    table: Place,
    candidates: Place,
    testcases: Place,
    out: Place,
    options: SearchOptions | None = None,
    *,
    limit: int | None = None,
    progress: Progress | None = None,
    encoding: str = "utf-8",
) -> Synthesis:
    """Every input is checked before the first search. `limit` takes the first programs."""
    options = options or SearchOptions()
    programs, skipped = read_translations(table, candidates, encoding)
    sketches = [Sketch.of(program) for program in programs[:limit]]
    problems = dict.fromkeys(sketch.problem for sketch in sketches)
    tests = {problem: read_tests(testcases, problem, "public") for problem in problems}
    outputs = Outputs("synthesis", [table, candidates, options.cache])
    outputs.claim(out)
    with Cache(options.cache) as cache, Attempts(options, cache) as judge:
        strategy = _strategy(options, cache)

        def solve(sketch: Sketch) -> Row:
            public = tests[sketch.problem]
            found = search(strategy(sketch), partial(judge.verdict, tests=public), options.budget)
            return {
                "id": sketch.id,
                "attempts": found.attempts,
                "program": found.program,
                "problem": sketch.problem,
                "budget": options.budget,
                "fates": dict(found.fates),
            }

        rows = judge.map(solve, sketches, progress)
    write_rows(out, rows, outputs)
    fates = sum((Counter(row["fates"]) for row in rows), Counter[str]())
    return Synthesis(len(rows), fates["passed"], len(skipped), fates)


def _strategy(options: SearchOptions, cache: Cache) -> Callable[[Sketch], Plain]:
    if options.strategy != "repair":
        return Plain if options.strategy == "plain" else MarkDown
    model = None
    if options.beam:
        model = ModelAdviser(options.model, options.beam, cache, pseudocode=options.pseudocode)
    rules = rule_advice if options.rules else None
    return partial(Repair, model=model, rules=rules, lessons=options.lessons)
