"""A file's directives, and the branches of its conditionals."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import groupby

from .lexer import Token, lex

OPENING = ("if", "ifdef", "ifndef")
BRANCHING = (*OPENING, "elif", "elifdef", "elifndef", "else")
CONDITIONAL = (*BRANCHING, "endif")
INCLUDING = ("include", "include_next", "import")


@dataclass(frozen=True)
class Directive:
    """`start` and `end` take in its whole lines, with their comments and the last line end."""

    tokens: list[Token]
    start: int
    end: int

    @property
    def name(self) -> str:
        if len(self.tokens) < 2:
            return ""
        return "line" if self.tokens[1].kind == "number" else self.tokens[1].text


@dataclass(frozen=True)
class Conditional:
    """An `#if` to its `#endif`. `unread` has its directives and its inactive branches."""

    start: int
    end: int
    unread: list[range]


def tokens_and_directives(code: str) -> Iterator[Token | Directive]:
    """Each directive, and each token outside them that is not a space or a comment."""
    for in_directive, run in groupby(lex(code), lambda token: token.in_directive):
        if not in_directive:
            yield from (token for token in run if token.kind not in ("space", "comment"))
            continue
        whole = list(run)
        start = code.rfind("\n", 0, whole[0].start) + 1
        if code[start : whole[0].start].strip():  # A comment ends on its line.
            start = whole[0].start
        end = code.find("\n", whole[-1].end) + 1 or len(code)
        yield Directive([one for one in whole if one.kind not in ("space", "comment")], start, end)


def find_conditionals(directives: list[Directive], taken: Container[int]) -> list[Conditional]:
    """`taken` has the `start` of each directive whose branch the preprocessor read."""
    found, waiting = [], []
    for directive in directives:
        if directive.name in OPENING:
            waiting.append([directive])
        elif directive.name in CONDITIONAL and waiting:
            waiting[-1].append(directive)
            if directive.name == "endif":
                *branches, last = group = waiting.pop()
                unread = [
                    range(one.start, one.end if one.start in taken else following.start)
                    for one, following in zip(branches, group[1:], strict=True)
                ]
                unread.append(range(last.start, last.end))
                found.append(Conditional(group[0].start, last.end, unread))
    return found
