"""Asks pycparser which tokens of a C program declare a name."""

from collections.abc import Iterable, Sequence

from pycparser import c_ast, c_parser

from .lexer import Token
from .macros import Macro
from .words import BASIC_TYPES, C_LIBRARY_TYPES

_STAND_INS = {"string": '""', "character": "0", "number": "0"}


def declared_places(tokens: Sequence[Token], macros: Iterable[Macro]) -> set[int] | None:
    """None if the program does not parse with its headers unread and its macros unexpanded."""
    type_macros = {
        one.name for one in macros if one.body and all(t.text in BASIC_TYPES for t in one.body)
    }
    written = {token.text for token in tokens}
    given = sorted((C_LIBRARY_TYPES | (type_macros - BASIC_TYPES) | {"bool"}) & written)
    # After one line of typedefs, each token has its own line, so a line number tells its place.
    text = "".join(f"typedef int {name};" for name in given) + "\n"
    text += "\n".join(_STAND_INS.get(token.kind, token.text) for token in tokens)
    try:
        waiting = [c_parser.CParser().parse(text)]
    except (c_parser.ParseError, RecursionError, AssertionError, AttributeError):
        return None
    places = set()
    while waiting:
        waiting += (node := waiting.pop())
        if isinstance(node, c_ast.TypeDecl) and node.declname and node.coord:
            places.add(int(node.coord.line) - 2)
    return {place for place in places if place >= 0}
