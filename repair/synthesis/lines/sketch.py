"""A program as the search sees it: its shape, its given lines, and candidates for the others."""

import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ....pipeline.sources.layouts import SPOC_PRELUDE
from ....schemas import Diagnostic
from ..inputs.candidates import Candidate, Translated
from .blocks import Role, agree, core, find_roles, suits
from .spacing import Tokens, spell, tokens_of

PRELUDE_LINES = SPOC_PRELUDE.count("\n")
_INDENT = "    "


@dataclass(frozen=True)
class Sketch:
    """It holds no code of a line that has pseudocode. Each pool is in order of cost."""

    id: str
    problem: str
    pseudocode: tuple[str, ...]
    indents: tuple[int, ...]
    roles: tuple[Role, ...]
    pools: tuple[tuple[Candidate, ...], ...]

    @classmethod
    def of(cls, translated: Translated) -> "Sketch":
        program, ranked = translated
        pseudocode, _, indents = zip(*program.lines, strict=True)
        offered = [
            (sorted(candidates, key=lambda one: one.cost) or [Candidate("", 0.0)])
            if line.pseudocode
            else [Candidate(line.code, 0.0)]
            for line, candidates in zip(program.lines, ranked, strict=True)
        ]
        guesses = [tokens_of(candidates[0].text) for candidates in offered]
        roles = find_roles(indents, guesses, [not text for text in pseudocode])
        pools = [
            _pool(candidates, role) if text else (Candidate(spell(guess), 0.0),)
            for candidates, role, text, guess in zip(
                offered, roles, pseudocode, guesses, strict=True
            )
        ]
        return cls(program.id, program.problem, pseudocode, indents, tuple(roles), tuple(pools))

    def fitted(self, line: int, text: str) -> str:
        """`text` with the braces and the spacing that line `line` (from 0) is shown with."""
        return spell(agree(tokens_of(text), self.roles[line]))

    def source(self, texts: Iterable[str]) -> str:
        """The whole source file, for one text a line."""
        lines = zip(self.indents, texts, strict=True)
        return SPOC_PRELUDE + "".join(f"{_INDENT * depth}{text}\n" for depth, text in lines)

    def line_of(self, error: Diagnostic) -> int | None:
        """The line of the sketch that an error in its source names, if any."""
        line = (error.line or 0) - PRELUDE_LINES - 1
        return line if 0 <= line < len(self.indents) else None

    def column_of(self, error: Diagnostic, line: int) -> int:
        """Where the error is in the text of `line`, from 0."""
        return (error.column or 0) - len(_INDENT) * self.indents[line] - 1

    def error_at(self, line: int, column: int, message: str) -> Diagnostic:
        column += len(_INDENT) * self.indents[line] + 1
        return Diagnostic(line + PRELUDE_LINES + 1, column, message)

    @property
    def source_pseudocode(self) -> tuple[str, ...]:
        """One string for each line of a source file."""
        return ("",) * PRELUDE_LINES + self.pseudocode


@functools.lru_cache(maxsize=1 << 14)
def identity(text: str) -> Tokens:
    """The same for lines that differ only in braces that change nothing."""
    tokens = core(tokens_of(text))
    if tokens[-2:] == (";", "}") and tokens.count("{") == 1:
        at = tokens.index("{")
        if (
            tokens[:1] in (("if",), ("else",), ("for",), ("while",), ("{",))
            and tokens[at:].count(";") == 1
        ):
            return tokens[:at] + tokens[at + 1 : -1]
    return tokens


def _pool(candidates: Sequence[Candidate], role: Role) -> tuple[Candidate, ...]:
    """Candidates that have become one line share their probability."""
    lexed = [(tokens_of(text), cost) for text, cost in candidates]
    pool: dict[Tokens, Candidate] = {}
    for tokens, cost in [one for one in lexed if suits(one[0], role)] or lexed:
        text = spell(agree(tokens, role))
        if twin := pool.get(key := identity(text)):
            text, cost = twin.text, twin.cost - math.log1p(math.exp(twin.cost - cost))
        pool[key] = Candidate(text, cost)
    return tuple(sorted(pool.values(), key=lambda one: one.cost))
