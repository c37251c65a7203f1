"""The verdict on one repair, whoever made it. It needs a compiler, and no model."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple, Self, TypeVar

from ..compiler import CompilerFailedError, Toolchain, Unit
from ..compiler.pool import CompilerPool, Worker
from ..compiler.prelude import find_prelude
from ..files import Progress
from ..files.program_text import refusal
from ..project.stored_commands import stored_toolchain
from ..schemas import normalize_text
from .careful import is_careful
from .careful.size import is_small_change, judged_tokens
from .equivalence import NotComparableError, find_difference
from .execution import run_tests
from .inspection import Inspector, Inspectors
from .programs import BrokenProgram, Reading, readings_of

QUESTIONS = ("compiles", "careful", "exact", "equivalent", "passes")
UNREADABLE, DOES_NOT_BUILD, NOT_THE_SAME = "unreadable", "does not build", "not the same"
NOT_CAREFUL, FAILS_TESTS, CANNOT_JUDGE = "not careful", "fails its tests", "cannot be judged here"
_MOST_IN_A_GROUP = 100
_Broken = TypeVar("_Broken")


class Verdict(NamedTuple):
    """A field is None where it was not asked for, or cannot be known without a fix or tests.

    `reason` says why a repair falls short, as one of the phrases above and perhaps `: details`.
    """

    compiles: bool | None = None
    careful: bool | None = None
    exact: bool | None = None
    equivalent: bool | None = None
    passes: bool | None = None
    reason: str | None = None

    @property
    def is_right(self) -> bool | None:
        """Whether it is equivalent or passes, if either can be known."""
        known = [one for one in (self.equivalent, self.passes) if one is not None]
        return any(known) if known else None

    @property
    def is_wrong(self) -> bool | None:
        """Whether it compiles and yet is not right."""
        return None if self.is_right is None else bool(self.compiles) and not self.is_right


class Judge:
    """Use one per thread, and close it. `seconds` is the processor time for one test."""

    def __init__(self, toolchain: Toolchain | None = None, *, seconds: int = 2) -> None:
        self._toolchain, self._seconds = toolchain or Toolchain(), seconds
        self._inspectors = Inspectors()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._inspectors.close()

    def judge(
        self, program: BrokenProgram, answer: str | None, asked: Collection[str] = QUESTIONS
    ) -> Verdict:
        """`answer` is a model's reply, in any form, or the repaired program. None is no answer."""
        inspector, unit = self.prepare(program)
        readings = readings_of(
            program, answer, lambda text: not inspector.first_error(unit.with_text(text))
        )
        verdicts = (
            _Judging(inspector, unit, one, self._seconds).verdict(asked) for one in readings
        )
        first = next(verdicts)
        if first.equivalent is not False or first.is_right:
            return first
        return next((one for one in verdicts if one.is_right), first)

    def prepare(self, program: BrokenProgram) -> tuple[Inspector, Unit]:
        """With an empty unit that has the program's flags and headers."""
        toolchain, unit = self._toolchain, program.unit(self._toolchain)
        if program.command is not None:
            toolchain = stored_toolchain(program.command, program.language, toolchain)
        inspector = self._inspectors[toolchain]
        inspector.compiler.driver(unit.language)  # A broken toolchain raises, whatever the answer.
        inspector.compiler.next_program()
        return inspector, unit


def judges(toolchain: Toolchain | None = None, workers: int | None = None) -> CompilerPool[Judge]:
    """A judge for each core. Close it."""
    return CompilerPool(lambda: Judge(toolchain), workers)


def judge_all(
    pool: CompilerPool[Judge],
    programs: Sequence[BrokenProgram],
    answers: Sequence[str | None],
    asked: Collection[str] = QUESTIONS,
    progress: Progress | None = None,
) -> list[Verdict]:
    """The verdict on each, in order. An answer that is given twice is judged once."""
    return judge_distinct(
        pool,
        lambda judge, pair: judge.judge(*pair, asked),
        list(zip(programs, answers, strict=True)),
        progress,
        order=lambda program: program.fixed or program.code,
        server=server_of,
    )


def judge_distinct(
    pool: CompilerPool[Worker],
    work: Callable[[Worker, tuple[_Broken, str | None]], Verdict],
    pairs: Sequence[tuple[_Broken, str | None]],
    progress: Progress | None,
    *,
    order: Callable[[_Broken], str],
    server: Callable[[_Broken], Hashable],
) -> list[Verdict]:
    """Those with the same `server` share a thread. `order` keeps a fix's answers together."""
    distinct = sorted(dict.fromkeys(pairs), key=lambda pair: (order(pair[0]), pair[1] or ""))
    verdicts = pool.map(
        work, distinct, progress, group_by=lambda pair: server(pair[0]), group_size=_MOST_IN_A_GROUP
    )
    return list(map(dict(zip(distinct, verdicts, strict=True)).__getitem__, pairs))


def server_of(program: BrokenProgram) -> object:
    """Programs with the same command and headers share a compiler's process."""
    return program.language, program.command, find_prelude(program.fixed or program.code).header


class _Judging:
    """The questions about one reading of an answer. Each is asked only if its answer is needed."""

    def __init__(self, inspector: Inspector, unit: Unit, reading: Reading, seconds: int) -> None:
        self._inspector, self._program, self._seconds = inspector, reading.program, seconds
        self._code, fixed = normalize_text(reading.program.code), reading.program.fixed
        has_fix = fixed and fixed.strip() and not refusal(fixed)
        self._fixed = unit.with_text(normalize_text(fixed or "")) if has_fix else None
        self._repaired = None if reading.repaired is None else unit.with_text(reading.repaired)
        self._reason = UNREADABLE if reading.repaired is None else None

    def verdict(self, asked: Collection[str]) -> Verdict:
        found: dict[str, bool | None] = dict.fromkeys(asked, False)
        found |= {} if self._fixed else {"exact": None, "equivalent": None}
        found |= {} if self._program.tests else {"passes": None}
        try:
            self._answer(found)
        except CompilerFailedError as failure:
            found = {name: None if one is None else False for name, one in found.items()}
            self._reason = f"{DOES_NOT_BUILD}: the compiler gave up ({failure})"
        is_right = found.get("equivalent") or (found.get("passes") and "equivalent" in asked)
        return Verdict(**found, reason=None if is_right else self._reason)

    def _answer(self, found: dict[str, bool | None]) -> None:
        """Sets each of `found` that is False, and turns out to hold."""
        if self._fixed and "equivalent" in found:
            found["equivalent"] = self._is_equivalent(self._fixed)
        open_questions = {name for name, one in found.items() if one is False} - {"equivalent"}
        repaired, is_equivalent = self._repaired, found.get("equivalent")
        if repaired is None or not open_questions or not (is_equivalent or self._builds(repaired)):
            return
        if "compiles" in open_questions:
            found["compiles"] = True
        if "exact" in open_questions and self._fixed:
            found["exact"] = judged_tokens(repaired.text) == judged_tokens(self._fixed.text)
        if "careful" in open_questions:
            # A repair that is equivalent hides and invents nothing that the fix does not.
            found["careful"] = is_small_change(self._code, repaired.text) and (
                is_equivalent or is_careful(self._inspector, self._code, repaired)
            )
            self._reason = self._reason or (None if found["careful"] else NOT_CAREFUL)
        if "passes" in open_questions:
            run = run_tests(self._inspector.compiler, repaired, self._program.tests, self._seconds)
            found["passes"] = run.fate == "passed"
            if not found["passes"]:
                self._reason = self._reason or f"{FAILS_TESTS}: {run.fate.replace('_', ' ')}"

    def _is_equivalent(self, fixed: Unit) -> bool | None:
        try:
            difference = find_difference(
                self._inspector, self._repaired or fixed, fixed, self._code
            )
        except NotComparableError as fault:
            self._reason = f"{CANNOT_JUDGE}: its fix does not compile ({fault})"
            return None
        if isinstance(difference, str):
            self._reason = f"{NOT_THE_SAME}: it {difference}"
        elif difference:
            self._reason = f"{DOES_NOT_BUILD}: {difference.message}"
        return self._repaired is not None and not difference

    def _builds(self, repaired: Unit) -> bool:
        """By the row's own command. It must link only if the correct program does."""
        built = self._inspector.builds(repaired)
        if built == "compiles":
            theirs = self._inspector.builds(self._fixed) if self._fixed else "fails"
            if not (self._program.link if theirs == "fails" else theirs == "links"):
                return True
        if built != "links":
            error = self._inspector.first_error(repaired)
            self._reason = f"{DOES_NOT_BUILD}: {error.message if error else 'it does not link'}"
        return built == "links"
