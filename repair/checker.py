"""The first thing that keeps a program from compiling and linking."""

import math
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import takewhile
from typing import NamedTuple, Self

from ..compiler import Compiler, CompilerFailedError, Toolchain
from ..compiler.columns import line_span, place_of
from ..compiler.concerns import CONCERN_FLAGS
from ..compiler.diagnostics import (
    Kind,
    ParsedDiagnostic,
    parse,
    read_errors,
    undefined_reference,
)
from ..compiler.flags import makes_warnings_errors
from ..compiler.linker import Link, link_assembly
from ..compiler.prelude import find_prelude
from ..compiler.toolchain import STRICT_CALLS
from ..compiler.unit import Unit
from ..judge.execution import ProgramTest, run_built
from ..schemas import Diagnostic
from ..syntax import code_tokens
from .linking import RestOfProgram, bare_name

# Starting a server costs about as much as this many plain compiles with the same headers.
_CHECKS_BEFORE_SERVER = {"c": 3, "cpp": 1}
# The unit of effort is one served check of a short program. A long text or new headers cost more.
_EFFORT_OF_NEW_HEADERS, _SIZE_OF_ONE_CHECK = {"c": 0, "cpp": 10}, 5_000
# gcc gives no column in a line that is longer.
_LONGEST_PLACED_LINE = 4000
_SECONDS_PER_TEST = 2
# What the linker sees of assembly: each symbol, with `:` where it is defined, and the data's size.
_LINKED_PART = re.compile(rb"(?<!\n\t)(?<![\w.%])[A-Za-z_][\w.$]*:?|\.(?:zero|comm|globl|weak)\s.*")
_INLINE_ASSEMBLY = b"APP\n"
_UNDEFINED = (Kind.UNDECLARED_FUNCTION, Kind.UNDEFINED_REFERENCE)


def undefined_name(error: Diagnostic) -> str | None:
    """The function or variable that the linker missed, if that is the error."""
    parsed = parse(error, "c")
    return bare_name(parsed.arguments["name"]) if parsed.kind in _UNDEFINED else None


class Check(NamedTuple):
    """The first error; or, of a program that builds, its warnings and its assembly."""

    error: ParsedDiagnostic | None
    warnings: tuple[ParsedDiagnostic, ...] = ()
    assembly: bytes = b""


class Checker:
    """Checks the versions of one program after another. Use one per thread, and close it."""

    def __init__(self, toolchain: Toolchain) -> None:
        self.compiler = Compiler(toolchain)
        self.unit, self.links = toolchain.unit("", "c"), True
        self._rest: RestOfProgram | None = None
        self._warning_unit, self._deadline = self.unit, math.inf
        self._checks: Counter[int] = Counter()
        self._own_headers: set[int] = set()
        self._linked: set[frozenset[bytes]] = set()
        self._is_stopped, self.effort = False, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.compiler.close()

    def begin(
        self,
        unit: Unit,
        *,
        link: bool = True,
        seconds: float = math.inf,
        rest: RestOfProgram | None = None,
    ) -> None:
        """Later checks are of versions of `unit`. With `link` false, compiling is enough.

        With no `rest`, the unit is a whole program.
        """
        if self.is_out_of_time:
            self.compiler.close()  # A server that was cut off would be taken for one that failed.
        self.unit, self.links, self._rest, self.effort = unit, link, rest, 0
        # The user's -Werror must not make errors of warnings that only we asked for.
        is_promoting = any(map(makes_warnings_errors, unit.flags))
        self._warning_unit = unit if is_promoting else unit.with_flags(*CONCERN_FLAGS)
        self.compiler.next_program(unit, ())
        self.allow(seconds)
        self._own_headers, self._linked = {self._headers(unit.text)}, set()
        if unit.language == "cpp":  # Its headers will be read many times, so serve them at once.
            self._checks[self._headers(unit.text)] += _CHECKS_BEFORE_SERVER["cpp"]

    def allow(self, seconds: float) -> None:
        """End every compile within `seconds` from now."""
        driver = self.compiler.driver(self.unit.language)
        driver.deadline = self._deadline = time.monotonic() + seconds

    @contextmanager
    def clock_stopped(self) -> Iterator[None]:
        left = self._deadline - time.monotonic()
        try:
            yield
        finally:
            self.allow(left)

    def stop(self) -> None:
        """From any thread: make the work that is under way, and all later work, raise."""
        self._is_stopped = True

    @property
    def is_out_of_time(self) -> bool:
        if self._is_stopped:
            raise CancelledError
        return time.monotonic() >= self._deadline

    def expect_changes(self, line: int) -> None:
        """Let the compiler keep its work on what stands above `line`."""
        self.compiler.next_program(self.unit, [line_span(self.unit.text, line - 1)[0]])

    def check(self, code: str, *, link: bool = True) -> Check:
        """Raises `CompilerFailedError` if there is no verdict."""
        if self.is_out_of_time:
            raise CompilerFailedError("compiler_timeout", "the time limit has passed")
        headers = self._headers(code)
        self._checks[headers] += 1
        fast = self._checks[headers] > _CHECKS_BEFORE_SERVER[self.unit.language]
        self.effort += 1 + len(code) // _SIZE_OF_ONE_CHECK
        if headers not in self._own_headers:
            self._own_headers.add(headers)
            self.effort += _EFFORT_OF_NEW_HEADERS[self.unit.language]
        unit = self._warning_unit.with_text(code)
        built = self.compiler.examine(unit, link=False, fast=fast)
        if built.error is None and link and self.links:
            built = self._link(unit, built)
        if built.error is None:
            return Check(None, built.warnings, built.assembly)
        return Check(self._placed(built, code) or self._with_column(built.error, code))

    def passes(self, check: Check, tests: Sequence[ProgramTest]) -> bool | None:
        """Run a program that has built, sealed. None if the time ran out first."""
        if self.is_out_of_time:
            return None
        driver = self.compiler.driver(self.unit.language)
        in_time = takewhile(lambda _: not self.is_out_of_time, tests)
        with self.compiler.scratch(self.unit) as folder, suppress(CompilerFailedError):
            others = self._rest.inputs(self.compiler, check.assembly, folder) if self._rest else ()
            unit = self.unit.with_flags(*others)
            if link_assembly(driver, unit, check.assembly, folder).error is None:
                fate = run_built(driver, folder, in_time, _SECONDS_PER_TEST).fate
                return None if self.is_out_of_time else fate == "passed"
        return None

    def _link(self, unit: Unit, built: Link) -> Link:
        """A link costs several compiles, so one serves for all versions with the same symbols."""
        if self._rest:
            return self._rest.link(self.compiler, unit, built)
        symbols = frozenset(_LINKED_PART.findall(built.assembly))
        if symbols not in self._linked or _INLINE_ASSEMBLY in built.assembly:
            driver = self.compiler.driver(unit.language)
            with self.compiler.scratch(unit) as folder:
                if (linked := link_assembly(driver, unit, built.assembly, folder)).error:
                    return linked
            self._linked.add(symbols)
        return built

    def _headers(self, code: str) -> int:
        return hash(self.unit.with_text(find_prelude(code).header))

    def _placed(self, linked: Link, code: str) -> ParsedDiagnostic | None:
        """The linker knows no lines, so ask the compiler, or else look for the name."""
        symbols, language = {bare_name(one): one for one in linked.undefined}, self.unit.language
        if symbols and language == "c":
            # Other undeclared calls, such as `sqrt` without its header, link and are left alone.
            strict = self.unit.with_text(code).with_flags(STRICT_CALLS)
            for error in read_errors(self.compiler.full_output(strict, fast=False), language):
                if undefined_name(error) in symbols:
                    return error
        for token in code_tokens(code) if symbols else ():
            if token.text in symbols:
                place = place_of(code, token.start)
                return undefined_reference(symbols[token.text], language, *place)
        return None

    def _with_column(self, error: ParsedDiagnostic, code: str) -> ParsedDiagnostic:
        """Find the place in a very long line, by giving each of its tokens a line of its own."""
        if error.column or not error.line:
            return error
        start, end = line_span(code, error.line)
        tokens = code_tokens(code[start:end]) if end - start > _LONGEST_PLACED_LINE else []
        if not tokens or tokens[0].in_directive:
            return error
        spread = code[:start] + "\n".join(token.text for token in tokens) + code[end:]
        again = self.compiler.first_error(self.unit.with_text(spread), fast=False)
        if again and again.line and 0 <= (index := again.line - error.line) < len(tokens):
            offset = start + tokens[index].start + (again.column or 1) - 1
            return parse(Diagnostic(*place_of(code, offset), error.message), error.language)
        return error
