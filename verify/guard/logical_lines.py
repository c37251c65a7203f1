"""Logical lines, compared by what they say and not by how they are laid out."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from ..analysis.program import Program

_LAYOUT = (tokenize.NL, tokenize.COMMENT, tokenize.ENDMARKER)


@dataclass(frozen=True)
class LogicalLine:
    """Two are equal if they differ only in spacing, comments, quotes or a trailing comma."""

    depth: int
    words: tuple[str, ...]
    tokens: tuple[tokenize.TokenInfo, ...] = field(compare=False)

    @property
    def first(self) -> int:
        return self.tokens[0].start[0]

    @property
    def last(self) -> int:
        return self.tokens[-1].end[0]

    def __str__(self) -> str:
        return self.tokens[0].line.strip().partition("\n")[0][:80]


def logical_lines(program: Program) -> list[LogicalLine]:
    """Docstrings are left out: models drop them freely, and the original's are always kept."""
    return [line for line in _lines(program.text) if not _is_only_a_string(line)]


def reindented(program: Program, line: LogicalLine, indent: str) -> list[str]:
    """The text of `line` at another indentation. The inside of a long string does not move."""
    old = program.indent_of(line.first)
    fixed = {at + 1 for token in line.tokens for at in range(token.start[0], token.end[0])}
    texts = {at: program.lines[at - 1] for at in range(line.first, line.last + 1)}
    return [
        text if at in fixed or not text.strip() else indent + text.removeprefix(old)
        for at, text in texts.items()
    ]


def indent_unit(program: Program) -> str:
    indents = (program.indent_of(line.first) for line in _lines(program.text) if line.depth == 1)
    return next(indents, "    ")


def _lines(text: str) -> Iterator[LogicalLine]:
    depth, tokens = 0, list[tokenize.TokenInfo]()
    for token in tokenize.generate_tokens(io.StringIO(text + "\n").readline):
        if token.type in (tokenize.INDENT, tokenize.DEDENT):
            depth += 1 if token.type == tokenize.INDENT else -1
        elif token.type == tokenize.NEWLINE and tokens:
            yield LogicalLine(depth, tuple(map(_word, tokens)), tuple(tokens))
            tokens = []
        elif token.type not in (*_LAYOUT, tokenize.NEWLINE):
            if token.string in ("]", "}", ")") and _ends_a_wrapped_list(tokens, token):
                tokens.pop()
            tokens.append(token)


def _ends_a_wrapped_list(tokens: list[tokenize.TokenInfo], closing: tokenize.TokenInfo) -> bool:
    return bool(tokens) and tokens[-1].string == "," and tokens[-1].end[0] < closing.start[0]


def _word(token: tokenize.TokenInfo) -> str:
    if token.type == tokenize.STRING and "\\" not in token.string:
        with suppress(ValueError, SyntaxError):  # An f-string is no literal.
            return repr(ast.literal_eval(token.string))
    return token.string


def _is_only_a_string(line: LogicalLine) -> bool:
    is_plain = not re.match(r"\w*[fF]", line.tokens[0].string)
    return len(line.tokens) == 1 and line.tokens[0].type == tokenize.STRING and is_plain
