"""The first thing that keeps a program from compiling and linking."""

import re
from collections import Counter
from typing import NamedTuple, Self

from ..compiler import Compiler, Toolchain
from ..compiler.diagnostics import Kind, parse, read_errors, undefined_reference
from ..compiler.linker import Link
from ..compiler.prelude import split_prelude
from ..schemas import Diagnostic, Language
from ..syntax import code_tokens

# Starting a server costs about as much as this many plain compiles with the same headers.
_CHECKS_BEFORE_SERVER = {"c": 2, "cpp": 5}
# Signs that a change compiles without meaning anything, and how strong each is, in nats.
_DOUBTS = {
    "unused-value": 7.0,
    "tautological-compare": 5.0,
    "uninitialized": 2.0,
    "int-conversion": 2.0,
    "misleading-indentation": 1.0,
    "format": 1.0,
}
_UNDEFINED = (Kind.UNDECLARED_FUNCTION, Kind.UNDEFINED_REFERENCE)


def undefined_name(error: Diagnostic) -> str | None:
    """The function or variable that the linker missed, if that is the error."""
    parsed = parse(error, "c")
    return _bare(parsed.arguments["name"]) if parsed.kind in _UNDEFINED else None


class Check(NamedTuple):
    """The first error; or, of a program that builds, how dubious each of its lines looks."""

    error: Diagnostic | None
    doubts: dict[int, float]


class Checker:
    """Use one per thread, and close it. With `link` false, compiling is enough."""

    def __init__(self, toolchain: Toolchain, *, link: bool = True) -> None:
        self._compiler, self._links = Compiler(toolchain), link
        self._checks: Counter[int] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._compiler.close()

    def next_program(self) -> None:
        self._compiler.next_program()

    def check(self, code: str, language: Language) -> Check:
        """Raises `CompilerFailedError` if there is no verdict."""
        unit = self._compiler.toolchain.unit(code, language)
        headers = hash((language, split_prelude(code)[0]))
        self._checks[headers] += 1
        fast = self._checks[headers] > _CHECKS_BEFORE_SERVER[language]
        if fast or not self._links:
            error = self._compiler.first_error(unit, fast=fast)
            if error or not self._links:
                return Check(error, {})
        # The user's -Werror must not make errors of warnings that only we asked for.
        warn = [] if "-Werror" in unit.flags else [f"-W{name}" for name in _DOUBTS]
        linked = self._compiler.link(unit._replace(flags=(*warn, *unit.flags)))
        if linked.error:
            return Check(self._placed(linked, code, language) or linked.error, {})
        return Check(None, _doubts(linked))

    def _placed(self, linked: Link, code: str, language: Language) -> Diagnostic | None:
        """The linker knows no lines, so ask the compiler, or else look for the name."""
        symbols = {_bare(symbol): symbol for symbol in linked.undefined}
        if symbols and language == "c":
            # Other undeclared calls, such as `sqrt` without its header, link and are left alone.
            strict = self._compiler.toolchain.unit(code, language, strict_calls=True)
            for error in read_errors(self._compiler.full_output(strict, fast=False), language):
                if undefined_name(error) in symbols:
                    return error
        for token in code_tokens(code) if symbols else ():
            if token.text in symbols:
                before = code[code.rfind("\n", 0, token.start) + 1 : token.start]
                column = len(before.encode(errors="surrogateescape")) + 1
                return undefined_reference(symbols[token.text], language, token.line, column)
        return None


def _doubts(linked: Link) -> dict[int, float]:
    doubts: dict[int, float] = {}
    for warning in linked.warnings:
        if (line := warning.line) and (flag := parse(warning, "c").flag) in _DOUBTS:
            doubts[line] = max(doubts.get(line, 0), _DOUBTS[flag])
    return doubts


def _bare(symbol: str) -> str:
    """`push` from `Stack::push(int)`."""
    name = re.search(r"(\w+)(?:\[abi:\w+\])?(?:<.*?>)?(?:\(|$)", symbol)
    return name[1] if name else symbol
