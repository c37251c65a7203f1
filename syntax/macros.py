"""What a file's directives say: its macros, its includes, and which branches can be read as one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from .directives import CONDITIONAL, INCLUDING, OPENING, Directive
from .lexer import Token


@dataclass(frozen=True, slots=True)
class Macro:
    """A `#define`. `parameters` is None if it takes no arguments."""

    name: str
    parameters: tuple[str, ...] | None
    body: tuple[Token, ...]
    directive: Directive

    @property
    def name_token(self) -> Token:
        return self.directive.tokens[2]


@dataclass(frozen=True, slots=True)
class Include:
    """`path` has no quotes or angle brackets. `start` and `end` bound it in the file's text."""

    path: str
    is_angled: bool
    start: int
    end: int
    directive: Directive


def find_macros(directives: Sequence[Directive]) -> Iterator[Macro]:
    for directive in directives:
        if directive.name != "define" or len(directive.tokens) < 3:
            continue
        name, *rest = directive.tokens[2:]
        texts, parameters = [token.text for token in rest], None
        if texts[:1] == ["("] and rest[0].start == name.end and ")" in texts:
            closing = texts.index(")")
            parameters = tuple(text for text in texts[1:closing] if text != ",")
            rest = rest[closing + 1 :]
        yield Macro(name.text, parameters, tuple(rest), directive)


def find_includes(code: str, directives: Sequence[Directive]) -> Iterator[Include]:
    """One whose path a macro gives is left out."""
    for directive in directives:
        if directive.name in INCLUDING and len(directive.tokens) > 2:
            first, last = directive.tokens[2], directive.tokens[-1]
            if first.text[0] + last.text[-1] in ("<>", '""') and last.end - first.start > 2:
                start, end = first.start + 1, last.end - 1
                yield Include(code[start:end], first.text == "<", start, end, directive)


def one_reading(items: Sequence[Token | Directive]) -> list[Token]:
    """The tokens outside directives, less the branches that would leave brackets unmatched.

    Every branch of an `#if` is kept, so that each one's declarations are found. But where the
    branches open or close a bracket, as two heads for one loop do, only the first is. The first
    branch of `#if 0` is left out, since it need not be code.
    """
    tokens: list[Token] = []
    # For each open conditional, where each of its branches so far starts in `tokens`.
    waiting: list[tuple[Directive, list[int]]] = []
    for item in items:
        if not isinstance(item, Directive):
            tokens.append(item)
        elif item.name in OPENING:
            waiting.append((item, [len(tokens)]))
        elif item.name in CONDITIONAL and waiting:
            waiting[-1][1].append(len(tokens))
            if item.name == "endif":
                opening, starts = waiting.pop()
                is_disabled = [token.text for token in opening.tokens[1:]] == ["if", "0"]
                if is_disabled or len(starts) > 2:
                    branches = [tokens[start:stop] for start, stop in pairwise(starts)][
                        is_disabled:
                    ]
                    kept = branches if all(map(is_balanced, branches)) else branches[:1]
                    tokens[starts[0] :] = [token for branch in kept for token in branch]
    return tokens


def is_balanced(tokens: Sequence[Token]) -> bool:
    """Whether they close as many brackets of each kind as they open."""
    counts = Counter(token.text for token in tokens)
    return all(counts[opener] == counts[closer] for opener, closer in ("()", "[]", "{}"))
