"""The words in capitals that patterns use, and the tokens that each stands for."""

import re
from collections.abc import Callable, Iterable

from ..syntax import Cursor
from ..syntax.sorts import SORTS
from ..syntax.symbols import Function, Variable
from ..syntax.words import BASIC_TYPES
from .layout import Layout

Finder = Callable[[Layout], Iterable[int]]
_CONSTANT = re.compile(r"[A-Z][A-Z0-9_]{3,}|k[A-Z]\w+")
_AFTER_VALUE = frozenset((*";,:)]|+-<>?", "==", "!=", "&&", "||"))


def _spelled(*texts: str) -> Finder:
    return lambda layout: (at for text in texts for at in layout.places.get(text, ()))


def _of_kind(kind: str) -> Finder:
    return lambda layout: (at for at, one in enumerate(layout.source.tokens) if one.kind == kind)


def _names(layout: Layout) -> Iterable[int]:
    reserved = layout.source.keywords | BASIC_TYPES
    names = (text for text in layout.places if text.isidentifier() and text not in reserved)
    return _spelled(*names)(layout)


def _calls(layout: Layout) -> Iterable[int]:
    declared = {one.index for one in layout.outline.symbols}
    return (at for at in _names(layout) if layout.source.text(at + 1) == "(" and at not in declared)


def _member_arrows(layout: Layout) -> Iterable[int]:
    arrows = layout.places.get("->", set()) - layout.after_parameters
    return (at for at in arrows if layout.source.text(at - 1) != "operator")


def _constants(layout: Layout) -> Iterable[int]:
    """Uses of what is named like a constant: `MAX_PATH`, `kBlockSize`."""
    text, declared = layout.source.text, {one.index for one in layout.outline.symbols}
    named = (
        at for word, places in layout.places.items() if _CONSTANT.fullmatch(word) for at in places
    )
    values = (at for at in named if text(at + 1) in _AFTER_VALUE and text(at) != "NULL")
    return (at for at in values if at not in declared and at not in layout.in_types)


def _uses(is_wanted: Callable[[Variable], bool]) -> Finder:
    return lambda layout: (at for at, one in layout.variable_uses.items() if is_wanted(one))


def _declarations(is_wanted: Callable[[Variable], bool]) -> Finder:
    return lambda layout: (at for at, one in layout.variable_at.items() if is_wanted(one))


def _for_semicolons(layout: Layout) -> Iterable[int]:
    inside = (at for header in layout.headers("for") for at in header)
    return layout.places.get(";", set()).intersection(inside)


def _after_declarators(layout: Layout, text: str) -> set[int]:
    return layout.places.get(text, set()) & {one.span.stop for one in layout.declared}


def _statement_ends(layout: Layout) -> Iterable[int]:
    others = _after_declarators(layout, ";").union(_for_semicolons(layout))
    return layout.places.get(";", set()) - others


def _else_ifs(layout: Layout) -> Iterable[int]:
    """The last bracket of each `if (...)` whose one statement or block is followed by `else`."""
    text = layout.source.text
    for header in layout.headers("if"):
        rest = layout.cursor.outermost(range(header.stop, len(layout.source.tokens)))
        end = next((at for at in rest if text(at) in (";", "{")), -1)
        if text(layout.cursor.skip(end)) == "else":
            yield header[-1]


def _of_sort(sort: str) -> Finder:
    return _uses(lambda one: one.sort == sort)


def _own_calls(layout: Layout) -> Iterable[int]:
    return (at for same in layout.overloads.values() for at in layout.calls_of(same[0]))


def _in_functions(
    is_wanted: Callable[[Function], bool], place: Callable[[Function], int]
) -> Finder:
    return lambda layout: map(place, filter(is_wanted, layout.outline.functions))


def _is_method(function: Function) -> bool:
    return bool(function.owner and function.result)


def _returns(*, of_void: bool) -> Finder:
    def find(layout: Layout) -> Iterable[int]:
        text = layout.source.text
        for one in layout.outline.functions:
            is_void = text(one.result.start) == "void" and text(one.result.stop) != "*"
            if is_void == of_void:
                yield from layout.within(one.body, "return")

    return find


ROLES: dict[str, Finder] = {
    "NAME": _names,
    "NUMBER": _of_kind("number"),
    "STRING": _of_kind("string"),
    "CHARACTER": _of_kind("character"),
    "TYPE": _spelled(*BASIC_TYPES),
    "COMPARISON": _spelled("<", "<=", ">", ">=", "==", "!="),
    "LOGIC": _spelled("&&", "||"),
    "ARITHMETIC": _spelled("+", "-", "*", "/", "%"),
    "VARIABLE": lambda layout: layout.variable_uses,
    "ARRAY": _of_sort("array"),
    "SCALAR": _uses(lambda one: one.sort not in ("array", "pointer")),
    "REAL": _of_sort("real"),
    "CALL": _calls,
    "MEMBER_ARROW": _member_arrows,
    "DECLARED": _declarations(lambda one: one.place != "parameter"),
    "PARAMETER": _declarations(lambda one: one.place == "parameter"),
    "FUNCTION": _in_functions(lambda one: one.name != "operator", lambda one: one.index),
    "STATEMENT_END": _statement_ends,
    "DECLARATION_END": lambda layout: _after_declarators(layout, ";") - {*_for_semicolons(layout)},
    "DECLARATION_COMMA": lambda layout: _after_declarators(layout, ","),
    "FOR_SEMICOLON": _for_semicolons,
    "HEADER_END": lambda layout: (one[-1] for one in layout.headers("if", "while", "for")),
    "HEADER_END_BEFORE_ELSE": _else_ifs,
    "PARAMETERS_END": _in_functions(lambda one: True, lambda one: one.parameters[-1]),
    **{
        f"{'AN' if sort[0] in 'aio' else 'A'}_{sort.upper()}": _of_sort(sort)
        for sort in SORTS
        if sort not in ("array", "real")
    },
    "NEW_VARIABLE": lambda layout: layout.variable_at,
    "MEMBER": _declarations(lambda one: one.place == "member"),
    "CONSTANT": _constants,
    "TYPE_NAME": lambda layout: filter(layout.cursor.is_name, layout.in_types),
    "OWN_CALL": _own_calls,
    "METHOD": _in_functions(_is_method, lambda one: one.index),
    "METHOD_PARAMETERS_END": _in_functions(_is_method, lambda one: one.parameters[-1]),
    "LAMBDA": lambda layout: (one.captures.start for one in layout.outline.lambdas),
    "VALUE_RETURN": _returns(of_void=False),
    "VOID_RETURN": _returns(of_void=True),
}

# The words that stand for a run of tokens, and where a run that starts at a token ends.
RUNS: dict[str, Callable[[Cursor, int], int]] = {
    "PARENTHESES": lambda cursor, at: cursor.bracket_end(at, "("),
    "SUBSCRIPT": lambda cursor, at: cursor.bracket_end(at, "["),
    "BRACES": lambda cursor, at: cursor.bracket_end(at, "{"),
    "ANGLES": Cursor.angles_end,
    "WHOLE_TYPE": Cursor.type_end,
    "OPERAND": Cursor.operand_end,
    "EXPRESSION": Cursor.expression_end,
}
