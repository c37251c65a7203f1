"""What the compiler makes of a text: the tokens that it sees, their code, and what can run."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ..compiler import Compiler, CompilerFailedError, Toolchain, Unit
from ..compiler.diagnostics import ParsedDiagnostic
from ..compiler.prelude import find_prelude
from ..schemas import Language
from ..syntax import Cursor, spellings
from ..syntax.reader import Node, Reader
from .linking import Linker
from .object_code import ObjectCode

# Optimising gives one code for many spellings. No difference may be lost on the grounds that it is
# undefined behaviour, and `-ftrapv` tells signed arithmetic from unsigned.
_COMPARABLE = (
    *("-O1", "-g0", "-ftrapv", "-fno-strict-aliasing", "-fno-delete-null-pointer-checks"),
    *("-fno-common", "-fno-fast-math", "-U_FORTIFY_SOURCE", "-Wno-builtin-macro-redefined"),
    # Neither the time nor the text of an `assert` may show.
    *('-D__DATE__="date"', '-D__TIME__="time"'),
    "-D__assert_fail(text,file,line,function)=__assert_ends(file)",
    # It turns the object that <iostream> constructs in every file into an unused prototype.
    "-D__ioinit=__ioinit()",
)
_ANY_LINE = "32749"
_ONE_LINE_NUMBER = f"-D__LINE__={_ANY_LINE}"
_MAKES_ERRORS = ("-Werror", "-pedantic-errors")
_LEFT_OUT = re.compile(r"-W(?!no-)|-pedantic|-fwrapv$|-masm=")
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

    language: Language
    header: str
    directives: tuple[str, ...]
    tokens: list[str]

    @cached_property
    def tree(self) -> Node:
        return Reader(Cursor(self.tokens, self.language)).read()

    def text(self, tokens: Iterable[str] | None = None) -> str:
        """A program again. The `;` keeps its later includes out of the header that is served."""
        includes = "".join(f"{line}\n" for line in self.directives if "include" in line[:10])
        return f"{self.header};\n{includes}{' '.join(tokens or self.tokens)}\n"


class Inspector:
    """For one thread. It keeps what it has found, since many answers share a program.

    Its methods raise `CompilerFailedError` where the compiler gives no verdict.
    """

    def __init__(self, compiler: Compiler) -> None:
        self.compiler = compiler
        self.first_error = functools.lru_cache(64)(compiler.first_error)
        self.builds = Linker(compiler).outcome
        self.translate = functools.lru_cache(32)(self._translate)
        self.seen = functools.lru_cache(64)(self._seen)
        self._macros = functools.lru_cache(16)(self._find_macros)
        self._own_flags = functools.cache(self._find_own_flags)

    def object_code(self, unit: Unit) -> ObjectCode | None:
        """In a form that can be compared. None if it does not compile."""
        made = self.translate(unit)
        return made if isinstance(made, ObjectCode) else None

    def is_stricter(self, unit: Unit) -> bool:
        """Whether its own flags may refuse a text that has object code."""
        return any(flag.startswith(_MAKES_ERRORS) for flag in unit.flags)

    def _translate(self, unit: Unit) -> ObjectCode | ParsedDiagnostic:
        unit = self._comparable(unit)
        made = self.compiler.assembly(unit.with_flags(_ONE_LINE_NUMBER))
        if not isinstance(made, bytes) and _ANY_LINE in made.message:  # A macro makes names of it.
            made = self.compiler.assembly(unit)
        if isinstance(made, bytes) and len(made) > _MOST_ASSEMBLY:
            raise CompilerFailedError("compiler_flood", f"over {_MOST_ASSEMBLY} bytes of assembly")
        return ObjectCode(made) if isinstance(made, bytes) else made

    def _seen(self, unit: Unit) -> SeenProgram | None:
        """None if the preprocessor refuses it."""
        header, length, _ = find_prelude(unit.text)
        unit = self._comparable(unit).with_flags(_ONE_LINE_NUMBER)
        # The headers' macros are all that matters here, and are read many times faster.
        macros = self._macros(unit.with_text(header))
        if macros is None:
            return None
        written = self.compiler.preprocess(
            unit.with_text(macros + unit.text[length:]).with_flags("-dI")
        )
        if not isinstance(written, str) or len(own := _own_text(written)) > _MOST_SEEN:
            return None
        directives = tuple(" ".join(line.split()) for line in _DIRECTIVE.findall(own))
        return SeenProgram(unit.language, header, directives, _tokens(_DIRECTIVE.sub("", own)))

    def unreached(self, unit: Unit, seen: SeenProgram) -> frozenset[Node]:
        """The statements and blocks that no path from `main` leads to. `unit` gives the flags.

        Each is given a mark that is lost only with the last path to it. One that cannot take a mark
        counts as unreached.
        """
        statements, text = _marked(seen)
        code = self.object_code(unit.with_text(text))
        symbols = code.undefined(from_main=True) if code else set()
        return frozenset(node for node, mark in statements.items() if mark not in symbols)

    def _find_macros(self, header: Unit) -> str | None:
        listed = self.compiler.preprocess(header.with_flags("-dM")) if header.text else ""
        return listed if isinstance(listed, str) else None

    def _comparable(self, unit: Unit) -> Unit:
        own = [flag for flag in unit.flags if not _LEFT_OUT.match(flag)]
        more = self._own_flags(Unit("", unit.language, ()))
        return unit._replace(flags=(*own, *_COMPARABLE, *more))

    def _find_own_flags(self, empty: Unit) -> tuple[str, ...]:
        """Those of the compiler's family that this version knows."""
        flags = self.compiler.driver(empty.language).traits.comparison_flags
        while flags and not self._accepts(empty.with_flags(*flags)):
            flags = flags[:-1]
        return flags

    def _accepts(self, unit: Unit) -> bool:
        try:
            return isinstance(self.compiler.preprocess(unit), str)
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


class Inspectors(dict[Toolchain, Inspector]):
    """One for each toolchain, started on first use. Close it."""

    def __missing__(self, toolchain: Toolchain) -> Inspector:
        self[toolchain] = Inspector(Compiler(toolchain))
        return self[toolchain]

    def close(self) -> None:
        for inspector in self.values():
            inspector.compiler.close()
