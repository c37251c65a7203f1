"""Declarations one name at a time, and a spelling of a program in which their place is fixed."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..syntax import Cursor
from ..syntax.declarations import read_declaration
from ..syntax.reader import Node
from ..syntax.words import BASIC_TYPES, TAGS

TYPE_WORDS = BASIC_TYPES | TAGS | {"const", "static", "auto", "register", "extern", "std"}
_WORD = re.compile(r"""[\w$"']|\.\d""")
_JUMP_TARGETS = frozenset(("goto", "case", "default"))


class Declarator(NamedTuple):
    """`static int *a[3] = {0}` is the type `static int`, the marks `*`, a name, and the rest."""

    type: tuple[str, ...]
    marks: tuple[str, ...]
    name: str
    rest: tuple[str, ...]

    @property
    def is_constant(self) -> bool:
        """Whether it reads no variable and calls nothing, so that its time does not matter."""
        return not any(map(str.isidentifier, self.rest))


def is_word(token: str) -> bool:
    """A name, a keyword or a literal."""
    return bool(_WORD.match(token))


def declarators(tokens: Sequence[str]) -> list[Declarator]:
    """Those of a statement such as `int a, *b = 0;`. Any other statement has none."""
    found = read_declaration(Cursor(tokens), 0, "local")
    if not found or list(tokens[found.stop :]) != [";"] or not found.declarators:
        return []
    written = tuple(tokens[: found.declarators[0].span.start])
    return [
        Declarator(
            written,
            tuple(tokens[one.span.start : one.name]),
            tokens[one.name],
            tuple(tokens[one.name + 1 : one.span.stop]),
        )
        for one in found.declarators
        if one.name is not None
    ]


def with_declarations_first(tokens: list[str], tree: Node) -> list[object]:
    """Equal for two programs that differ only in where, and how grouped, variables are declared.

    A declaration rises to the top of its block if that cannot change what a name means. A number
    with no initial value rises to the top of its function.
    """
    classes = {name for key, name in pairwise(tokens) if key in TAGS | {"class"}}

    def spelled(node: Node, function: Node | None, of_function: list[Declarator]) -> list[object]:
        if node.form == "function" or (node.form == "simple" and node.children):
            function, of_function = node, []
        own, rest, at = list[Declarator](), list[object](), node.start
        is_straight = _JUMP_TARGETS.isdisjoint(tokens[node.start : node.end])
        for child in node.children:
            rest += tokens[at : child.start]
            at = child.end
            can_move = not child.children and (node.form == "block" or node is tree)
            found = declarators(tokens[child.start : child.end]) if can_move else []
            if not found:
                rest += spelled(child, function, of_function)
            for one in found:
                earlier = tokens[node.start : child.start]
                is_new_name = node is tree or one.name not in earlier
                has_value = "=" in one.rest or one.rest[:1] in (("(",), ("{",))
                if not (one.is_constant and is_new_name and classes.isdisjoint(one.type)):
                    rest.append(one)
                elif function and not has_value and _is_private(one, tokens, node, function):
                    of_function.append(one)
                else:
                    (own if is_straight or node is tree else rest).append(one)
        if node is function:
            own += of_function
        return [*([tuple(sorted(own))] if own else []), *rest, *tokens[at : node.end]]

    return spelled(tree, None, [])


def _is_private(one: Declarator, tokens: list[str], block: Node, function: Node) -> bool:
    """Whether it is a number, and nothing else in its function has that name."""
    inside, around = (Counter(tokens[n.start : n.end])[one.name] for n in (block, function))
    return inside == around and BASIC_TYPES.issuperset(one.type)
