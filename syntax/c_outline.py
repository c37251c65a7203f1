"""The outline of a C program, from pycparser."""

from collections.abc import Iterator, Sequence

from pycparser import c_ast, c_parser

from .brackets import pair_brackets
from .lexer import Token
from .outline import Declaration, Outline, Role
from .words import C_LIBRARY_TYPES
from .written_types import find_types

_STAND_INS = {"string": '""', "character": "0", "number": "0"}


def parse_outline(tokens: Sequence[Token], type_macros: set[str]) -> Outline | None:
    """None if the program does not parse without its macros expanded."""
    written = {token.text for token in tokens}
    given = sorted((C_LIBRARY_TYPES | type_macros | {"bool"}) & written)
    # One token to a line, so that a node's line number is its token's index.
    text = "".join(f"typedef int {name};" for name in given) + "\n"
    text += "\n".join(_STAND_INS.get(token.kind, token.text) for token in tokens)
    try:
        tree = c_parser.CParser().parse(text)
        found = list(_Scopes(tokens).declarations(tree, len(tokens) - 1))
    except (c_parser.ParseError, RecursionError, AssertionError, AttributeError):
        return None
    declarations = sorted((one for one in found if one.index >= 0), key=lambda one: one.index)
    type_names = {one.name for one in found if one.role == "type"}
    declared_at = {one.index for one in declarations}
    types = [span for span in find_types(tokens, type_names) if span.start not in declared_at]
    return Outline("pycparser", declarations, types)


def _index(node: c_ast.Node) -> int:
    return int(node.coord.line) - 2


class _Scopes:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens, self._partners = tokens, pair_brackets(tokens)
        self._closings = set(self._partners.values())

    def declarations(
        self, node: c_ast.Node, scope_end: int, role: Role = "variable"
    ) -> Iterator[Declaration]:
        match node:
            case c_ast.FuncDef():
                yield self._declare(node.decl, "function", scope_end)
                body_end = self._end(node.body)
                if parameters := getattr(node.decl.type, "args", None):
                    yield from self.declarations(parameters, body_end)
                yield from self.declarations(node.body, body_end)
                return
            case c_ast.Typedef():
                yield self._declare(node, "type", scope_end)
            case c_ast.Decl() if node.name and isinstance(node.type, c_ast.FuncDecl):
                yield self._declare(node, "function", scope_end)
            case c_ast.Decl() | c_ast.Enumerator() if node.name:
                yield self._declare(node, role, scope_end)
            case c_ast.Struct() | c_ast.Union():
                role = "member"
            case c_ast.Compound() | c_ast.For() | c_ast.ParamList() if node.coord:
                scope_end = scope_end if self._is_definition(node) else self._end(node)
        for child in node:
            yield from self.declarations(child, scope_end, role)

    def _declare(self, node: c_ast.Node, role: Role, scope_end: int) -> Declaration:
        name = node.name
        while not isinstance(node, c_ast.TypeDecl | c_ast.Enumerator):
            node = node.type
        return Declaration(name, role, _index(node), scope_end)

    def _is_definition(self, node: c_ast.Node) -> bool:
        """Whether `node` is the parameter list of a function that has a body."""
        if not isinstance(node, c_ast.ParamList):
            return False
        after = self._end(node) + 1
        return after < len(self._tokens) and self._tokens[after].text == "{"

    def _end(self, node: c_ast.Node) -> int:
        """The index of the last token of a block, a loop or a parameter list."""
        start = _index(node)
        if isinstance(node, c_ast.ParamList):
            while start < len(self._tokens) - 1 and start not in self._closings:
                start = self._partners.get(start, start) + 1
            return start
        if isinstance(node, c_ast.For):
            start = self._partners.get(start + 1, start) + 1
            while start < len(self._tokens) - 1 and self._tokens[start].text not in ("{", ";"):
                start = self._partners.get(start, start) + 1
        return self._partners.get(start, start)
