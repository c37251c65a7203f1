"""The verdicts on one repair, whoever made it. They need a compiler, and no model."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Generic, NamedTuple, Self, TypeVar

from ..compiler import Compiler, CompilerFailedError, Toolchain, Unit
from ..compiler.flags import parse_command
from ..files.program_text import refusal
from ..schemas import normalize_text
from .careful import is_careful
from .change_size import is_small_change, judged_tokens
from .equivalence import has_same_tokens, is_equivalent
from .execution import run_tests
from .inspection import Inspector
from .linking import Linker
from .programs import BrokenProgram

_Found = TypeVar("_Found")


class Judgement(NamedTuple):
    """None where it cannot be known: without a fix, or without tests."""

    compiles: bool
    careful: bool
    exact: bool | None
    equivalent: bool | None
    passes: bool | None

    @property
    def is_right(self) -> bool | None:
        """Whether it is equivalent or passes, if either can be known."""
        known = [one for one in (self.equivalent, self.passes) if one is not None]
        return any(known) if known else None

    @property
    def is_wrong(self) -> bool | None:
        """Whether it compiles and yet is not right."""
        return None if self.is_right is None else self.compiles and not self.is_right


class _Tools(NamedTuple):
    compiler: Compiler
    inspector: Inspector
    linker: Linker


class Judge:
    """Use one per thread, and close it. `seconds` is the processor time for one test."""

    def __init__(self, toolchain: Toolchain | None = None, *, seconds: int = 2) -> None:
        self._toolchain, self._seconds = toolchain or Toolchain(), seconds
        self._tools: dict[Toolchain, _Tools] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for tools in self._tools.values():
            tools.compiler.close()

    def judge(self, program: BrokenProgram, repaired: str | None) -> Judgement:
        """Every verdict on a whole repaired program. None is a failure to repair."""
        trial = self.trial(program, repaired)
        return Judgement(trial.compiles, trial.careful, trial.exact, trial.equivalent, trial.passes)

    def trial(self, program: BrokenProgram, repaired: str | None) -> "Trial":
        tools, unit = self._prepare(program)
        return Trial(tools, program, unit, repaired, self._seconds)

    def compiler_for(self, program: BrokenProgram) -> tuple[Compiler, Unit]:
        """With an empty unit that has the program's flags and headers."""
        tools, unit = self._prepare(program)
        return tools.compiler, unit

    def _prepare(self, program: BrokenProgram) -> tuple[_Tools, Unit]:
        toolchain, unit = self._toolchain, program.unit(self._toolchain)
        is_default = toolchain.executable(unit.language) == Toolchain().executable(unit.language)
        if program.command is not None and is_default:
            name, _ = parse_command(program.command, program.language)
            toolchain = replace(toolchain, cc=name, cxx=name)
        if toolchain not in self._tools:
            compiler = Compiler(toolchain)
            self._tools[toolchain] = _Tools(compiler, Inspector(compiler), Linker(compiler))
        tools = self._tools[toolchain]
        tools.compiler.driver(unit.language)  # A broken toolchain raises, whatever the answer.
        tools.compiler.next_program()
        return tools, unit


class _KeptVerdict(Generic[_Found]):
    """As `cached_property`, which in Python 3.11 makes all threads wait on one lock."""

    def __init__(self, find: Callable[["Trial"], _Found]) -> None:
        self._find, self.__doc__ = find, find.__doc__

    def __get__(self, trial: "Trial", owner: type) -> _Found:
        found = vars(trial)[self._find.__name__] = self._find(trial)
        return found


def _false_without_a_verdict(find: Callable[["Trial"], bool]) -> Callable[["Trial"], bool]:
    """A repair that hangs, floods or crashes the compiler has failed, and is not tried again."""

    @functools.wraps(find)
    def guarded(trial: "Trial") -> bool:
        try:
            return trial.is_standing and find(trial)
        except CompilerFailedError:
            trial.is_standing = False
            return False

    return guarded


class Trial:
    """One repair before its `Judge`. Each verdict is worked out when it is first asked for."""

    def __init__(
        self, tools: _Tools, program: BrokenProgram, unit: Unit, repaired: str | None, seconds: int
    ) -> None:
        self._tools, self._program, self._seconds = tools, program, seconds
        self._code = normalize_text(program.code)
        self._repaired = unit.with_text(normalize_text(repaired or ""))
        has_fix = program.fixed and program.fixed.strip() and not refusal(program.fixed)
        self._fixed = unit.with_text(normalize_text(program.fixed or "")) if has_fix else None
        self.is_standing = bool(repaired) and not refusal(self._repaired.text)

    @_KeptVerdict
    @_false_without_a_verdict
    def compiles(self) -> bool:
        """By the row's own command. It must link only if the correct program does."""
        built = self._tools.linker.outcome(self._repaired)
        return built == "links" or (built == "compiles" and not self._must_link())

    @_KeptVerdict
    @_false_without_a_verdict
    def careful(self) -> bool:
        if not self.compiles:
            return False
        if self.equivalent:  # It hides nothing that the fix does not.
            return is_small_change(self._code, self._repaired.text)
        return is_careful(self._tools.inspector, self._code, self._repaired)

    @property
    def exact(self) -> bool | None:
        if self._fixed is None:
            return None
        ours, theirs = self._repaired.text, self._fixed.text
        return self.compiles and judged_tokens(ours) == judged_tokens(theirs)

    @_KeptVerdict
    def equivalent(self) -> bool | None:
        """None also if the fix itself does not compile here."""
        if self._fixed is None:
            return None
        if self.is_standing and has_same_tokens(self._repaired.text, self._fixed.text):
            return self.compiles
        return self._means_the_same() if self._fix_compiles(self._fixed) else None

    @_KeptVerdict
    def passes(self) -> bool | None:
        return self.compiles and self._passes_tests() if self._program.tests else None

    @_false_without_a_verdict
    def _means_the_same(self) -> bool:
        if self._fixed is None or vars(self).get("compiles") is False:
            return False
        inspector = self._tools.inspector
        return is_equivalent(inspector, self._code, self._repaired, self._fixed) and self.compiles

    @_false_without_a_verdict
    def _passes_tests(self) -> bool:
        result = run_tests(self._tools.compiler, self._repaired, self._program.tests, self._seconds)
        return result.fate == "passed"

    def _fix_compiles(self, fixed: Unit) -> bool:
        try:
            return self._tools.inspector.object_code(fixed) is not None
        except CompilerFailedError:
            return False

    def _must_link(self) -> bool:
        built = self._tools.linker.outcome(self._fixed) if self._fixed else "fails"
        return self._program.link if built == "fails" else built == "links"
