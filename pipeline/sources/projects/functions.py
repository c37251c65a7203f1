"""Finds a text's functions with no compiler, so that copies of them can be recognised."""

from typing import NamedTuple

from ....schemas import Language, content_hash
from ....syntax.cursor import Cursor
from ....syntax.directives import BRANCHING, OPENING, Directive, tokens_and_directives
from ....syntax.lexer import Token
from ....syntax.reader import Reader


class WrittenFunction(NamedTuple):
    """`key` is a hash of its tokens from its name on, since what comes before is often a macro."""

    span: range
    tokens: int
    key: str


def written_functions(code: str, language: Language) -> list[WrittenFunction]:
    """Each `#if` is read by its first branch, and again by its last: together they may not pair."""
    items = list(tokens_and_directives(code))
    has_branches = any(isinstance(one, Directive) and one.name[:2] == "el" for one in items)
    found = []
    for takes_last in (False, True)[: 1 + has_branches]:
        tokens = _one_branch(items, takes_last)
        texts = [token.text for token in tokens]
        for node in Reader(Cursor(texts, language)).read().walk():
            if node.name is not None and texts[node.end - 2] != "{":
                span = range(tokens[node.start].start, tokens[node.end - 1].end)
                key = content_hash(*texts[node.name : node.end])[:16]
                found.append(WrittenFunction(span, node.end - node.start, key))
    return list(dict.fromkeys(found))


def _one_branch(items: list[Token | Directive], takes_last: bool) -> list[Token]:
    # For each open conditional, the tokens of each branch so far.
    stack: list[list[list[Token]]] = [[[]]]
    for item in items:
        if isinstance(item, Token):
            stack[-1][-1].append(item)
        elif item.name in OPENING:
            stack.append([[]])
        elif item.name in BRANCHING and len(stack) > 1:
            stack[-1].append([])
        elif item.name == "endif" and len(stack) > 1:
            taken = stack.pop()[-takes_last]
            stack[-1][-1] += taken
    return stack[0][0]
