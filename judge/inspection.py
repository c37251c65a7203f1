"""What the compiler makes of a text: the tokens that it sees, their code, and what can run."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..compiler import Compiler, CompilerFailedError, Unit
from ..compiler.prelude import find_prelude
from ..syntax import spellings
from .object_code import ObjectCode
from .statements import Node, parse_program

# Optimising gives one code for many spellings. Neither line numbers nor the text of an `assert`
# may show in it, and no difference may be lost on the grounds that it is undefined behaviour.
_COMPARABLE = (
    *("-O1", "-g0", "-w", "-fwrapv", "-fno-strict-aliasing", "-fno-delete-null-pointer-checks"),
    *("-U_FORTIFY_SOURCE", "-D__assert_fail(text,file,line,function)=__assert_ends(file)"),
    *('-D__DATE__="date"', '-D__TIME__="time"'),
)
_ONE_LINE_NUMBER = "-D__LINE__=32749"
_LINE_MARKER = re.compile(r'^# \d+ "(?:[^"\\\n]|\\.)*"( [12])?.*\n', re.MULTILINE)
_DIRECTIVE = re.compile(r"^[ \t]*#.*\n", re.MULTILINE)
_DIGRAPHS = {"<%": "{", "%>": "}", "<:": "[", ":>": "]"}
_PROBE = "__statement_"
_MOST_SEEN = 1 << 21
_MOST_ASSEMBLY = 1 << 24


@dataclass(frozen=True, eq=False)
class SeenProgram:
    """A program's own tokens after preprocessing.

    `header` is its leading directives, and `directives` the later includes and pragmas.
    """

    header: str
    directives: tuple[str, ...]
    tokens: list[str]

    @cached_property
    def tree(self) -> Node:
        return parse_program(self.tokens)

    def text(self, tokens: Iterable[str] | None = None) -> str:
        """A program again. The `;` keeps its later includes out of the header that is served."""
        includes = "".join(f"{line}\n" for line in self.directives if "include" in line[:10])
        return f"{self.header};\n{includes}{' '.join(tokens or self.tokens)}\n"


class Reach(NamedTuple):
    """The statements and blocks that no path leads to, and the outside symbols that paths need."""

    unreached: frozenset[Node]
    needs: set[str]


class Inspector:
    """For one thread. It keeps what it has found, since many answers share a program."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self.seen = functools.lru_cache(64)(self._seen)
        self.object_code = functools.lru_cache(16)(self._object_code)
        self.reach = functools.lru_cache(64)(self._reach)
        self._macros = functools.lru_cache(16)(self._find_macros)
        self._own_flags = functools.cache(self._find_own_flags)

    def _object_code(self, unit: Unit, *flags: str) -> ObjectCode | None:
        """None if it does not compile. Raises `CompilerFailedError`."""
        unit = self._comparable(unit).with_flags(*flags)
        made = self._compiler.assembly(unit.with_flags(_ONE_LINE_NUMBER))
        if not isinstance(made, bytes) and "__LINE__" in unit.text:  # It may make names of them.
            made = self._compiler.assembly(unit)
        return ObjectCode(made) if isinstance(made, bytes) and len(made) < _MOST_ASSEMBLY else None

    def _seen(self, unit: Unit) -> SeenProgram | None:
        """None if the preprocessor refuses it. Raises `CompilerFailedError`."""
        header, length, _ = find_prelude(unit.text)
        unit = self._comparable(unit).with_flags(_ONE_LINE_NUMBER)
        # The headers' macros are all that matters here, and are read many times faster.
        macros = self._macros(unit.with_text(header))
        if macros is None:
            return None
        written = self._compiler.preprocess(
            unit.with_text(macros + unit.text[length:]).with_flags("-dI")
        )
        if not isinstance(written, str) or len(own := _own_text(written)) > _MOST_SEEN:
            return None
        directives = tuple(" ".join(line.split()) for line in _DIRECTIVE.findall(own))
        return SeenProgram(header, directives, _tokens(_DIRECTIVE.sub("", own)))

    def _reach(self, unit: Unit, seen: SeenProgram, *, from_main: bool) -> Reach:
        """Each statement is given a mark that is lost only with the last path to it.

        One that cannot take a mark counts as unreached. `unit` gives only the flags and headers.
        """
        statements, text = _marked(seen)
        code = self._object_code(unit.with_text(text))
        symbols = code.undefined(from_main=from_main) if code else set()
        unreached = frozenset(node for node, mark in statements.items() if mark not in symbols)
        return Reach(unreached, symbols.difference(statements.values()))

    def _find_macros(self, header: Unit) -> str | None:
        listed = self._compiler.preprocess(header.with_flags("-dM")) if header.text else ""
        return listed if isinstance(listed, str) else None

    def _comparable(self, unit: Unit) -> Unit:
        return unit.with_flags(*_COMPARABLE, *self._own_flags(Unit("", unit.language, ())))

    def _find_own_flags(self, empty: Unit) -> tuple[str, ...]:
        """Those of the compiler's family that this version knows."""
        flags = self._compiler.driver(empty.language).traits.comparison_flags
        while flags and not self._accepts(empty.with_flags(*flags)):
            flags = flags[:-1]
        return flags

    def _accepts(self, unit: Unit) -> bool:
        try:
            return isinstance(self._compiler.preprocess(unit), str)
        except CompilerFailedError:
            return False


def _own_text(preprocessed: str) -> str:
    """What did not come from an included file."""
    first, *rest = _LINE_MARKER.split(preprocessed)
    own, depth = [first], 0
    for flag, text in zip(rest[::2], rest[1::2], strict=True):
        depth += (flag == " 1") - (flag == " 2")
        if depth <= 0:
            own.append(text)
    return "".join(own)


def _tokens(text: str) -> list[str]:
    """The lexer's, with digraphs as brackets and a literal's suffix joined to it."""
    tokens: list[str] = []
    for token in spellings(text):
        if tokens and (pair := tokens[-1] + token) in _DIGRAPHS:
            tokens[-1] = _DIGRAPHS[pair]
        elif tokens and tokens[-1][-1] == '"' and (token in ("s", "sv") or token[0] == "_"):
            tokens[-1] += token if token[:2] != "__" else f" {token}"
        else:
            tokens.append(token)
    return tokens


def _marked(seen: SeenProgram) -> tuple[dict[Node, str], str]:
    """Each statement's mark, and the program with them. A block has that of its first statement."""
    before, after = [""] * (len(seen.tokens) + 1), [""] * (len(seen.tokens) + 1)
    marks: dict[Node, str] = {}
    in_constant = set[Node]()
    for parent in seen.tree.walk():
        if parent.form != "block" and parent.form != "control":
            head = {seen.tokens[at] for at in parent.own_tokens()}
            if parent.form == "function" and head & {"constexpr", "consteval"}:
                in_constant.update(parent.walk())
        for node in parent.children if parent.form != "scope" else ():
            if node.form == "scope" or node.start == node.end:
                continue
            marks[node] = f"{_PROBE}{len(marks)}"
            mark = "" if node in in_constant else f'__asm__(".long {marks[node]}");'
            if node.form == "block":
                after[node.start] += mark
            elif parent.form == "block":
                before[node.start] += mark
            else:
                before[node.start] += "{" + mark
                after[node.end - 1] = "}" + after[node.end - 1]
    return marks, seen.text(map("{}{}{}".format, before, seen.tokens, after))
