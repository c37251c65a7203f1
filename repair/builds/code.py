"""Small readings of declarations and calls that several cures share."""

import re
from collections.abc import Iterator, Sequence

from ...files.edits import Edit
from ...perturb.breaks.changes.editing import (
    InFile,
    indent_at,
    line_end,
    put_after,
    put_before,
    removed,
    replaced,
    without_lines,
)
from ...project.entities import Use
from ...project.symbols import Declared, is_local
from ...syntax import Source
from ...syntax.directives import OPENING
from ...syntax.symbols import Function, Parameter, Record, Variable
from .draft import Draft
from .faults import Fault

ASSIGNMENTS = frozenset("= += -= *= /= %= |= &= ^= <<= >>= ++ --".split())  # noqa: SIM905
_PURE_CALLS = ("sizeof", "strlen", "size", "length", "empty", "data", "c_str")


def words(source: Source, tokens: range) -> list[str]:
    return list(source.cursor.texts[tokens.start : tokens.stop])


def written(source: Source, tokens: range) -> str:
    return source.written(tokens) if tokens else ""


def has_effect(source: Source, tokens: range) -> bool:
    """Whether evaluating it may do anything."""
    text, cursor = source.text, source.cursor
    return any(
        text(at) in ASSIGNMENTS
        or text(at) in ("new", "delete", "throw")
        or (text(at + 1) in ("(", "{") and cursor.is_name(at) and text(at) not in _PURE_CALLS)
        or (
            text(at + 1) == "("
            and text(at) in (")", "]", ">")
            and at + 1 in tokens
            and at > tokens.start + 3
        )
        for at in tokens
    )


def dropped(where: InFile, tokens: range) -> Edit:
    """Removes a statement or a declaration, with its lines if it has them to itself."""
    edit = without_lines(where, tokens)
    if edit is None:
        return removed(where, tokens)
    start = where.source.code.rfind("\n", 0, where.source.tokens[tokens.start].start) + 1
    has_comment = where.source.code[edit.start : start].strip()
    return edit._replace(start=start) if has_comment else edit


def erased(where: InFile, tokens: int | range) -> Edit:
    """Removes tokens, with the space before them."""
    first = tokens if isinstance(tokens, int) else tokens.start
    return Edit(where.source.tokens[first - 1].end, where.source.extent(tokens)[1], "", where.path)


def line_after(where: InFile, token: int, text: str, *, like: int) -> Edit:
    """Puts the text on a new line, indented as the line of the token `like`."""
    indent = indent_at(where.source.code, where.source.tokens[like].start)
    return put_after(where, token, f"\n{indent}{text}")


def methods_of(draft: Draft, record: Declared[Record]) -> list[Declared[Function]]:
    members = ((one, one.symbol) for one in draft.members(record))
    return [Declared(at.path, at.source, one) for at, one in members if isinstance(one, Function)]


def is_destructor(function: Declared[Function]) -> bool:
    return function.source.text(function.symbol.index - 1) == "~"


def open_conditions(source: Source, offset: int) -> int:
    """How many `#if`s a place lies in."""
    names = [one.name for one in source.directives if one.start < offset]
    return sum(one in OPENING for one in names) - names.count("endif")


def below(member: Declared[Function], text: str) -> Edit:
    """Adds a member to a class, after another."""
    source, last = member.source, whole(member.symbol)[-1]
    if source.tokens[last + 1].line == source.tokens[last].line:
        return put_after(member, last, f" {text}")
    at = line_end(source.code, source.tokens[last].end)
    indent = indent_at(source.code, source.tokens[member.symbol.head.start].start)
    return Edit(at, at, f"{indent}{text}\n", member.path)


def cast(where: InFile, value: range, type_: str) -> list[Edit]:
    """In C's form, with parentheses around a value that needs them."""
    text, start = f"({declaring(type_, '')})", value.start
    start += where.source.text(start) in ("&", "*")
    if where.source.cursor.operand_end(start) == value.stop:
        return [put_before(where, value.start, text)]
    return [put_before(where, value.start, f"{text}("), put_after(where, value[-1], ")")]


def whole(function: Function) -> range:
    """A definition with its body, or a declaration with its `;`."""
    return range(
        function.head.start, function.body.stop if function.body else function.head.stop + 1
    )


def parameter_type(source: Source, parameter: Parameter) -> list[str]:
    """Its tokens, less its name and its default."""
    stop = parameter.default.start - 1 if parameter.default else parameter.span.stop
    return [source.text(at) for at in range(parameter.span.start, stop) if at != parameter.index]


def parameter_name(source: Source, parameter: Parameter) -> str:
    return "" if parameter.index is None else source.text(parameter.index)


def parameter_names(function: Declared[Function]) -> list[str]:
    return [parameter_name(function.source, one) for one in function.symbol.parameter_list]


def parameter_types(function: Declared[Function]) -> list[list[str]]:
    return [parameter_type(function.source, one) for one in function.symbol.parameter_list]


def declaring(type_: str, name: str) -> str:
    """`int (*f)(void)` from `int (*)(void)` and `f`."""
    if "(*)" in type_:
        return type_.replace("(*)", f"(*{name})", 1)
    type_ = re.sub(r"\s*([*&]+)$", r" \1", type_.strip())
    return type_ + name if type_.endswith(("*", "&")) or not name else f"{type_} {name}"


def parameters_of(function: Declared[Function]) -> str:
    """Its parameter list as a prototype would have it, also from an old-style definition."""
    source, symbol = function.source, function.symbol
    if not is_old_style(function):
        return source.written(symbol.parameters) if symbol.parameter_list else "(void)"
    between = range(symbol.parameters.stop, symbol.body.start)
    typed = {
        one.name: f"{source.written(range(one.specifiers.start, one.type.stop))} "
        + source.written(one.span)
        for one in source.outline.variables
        if one.index in between and one.type
    }
    names = (source.text(one.span.start) for one in symbol.parameter_list)
    return f"({', '.join(typed.get(name, f'int {name}') for name in names)})"


def is_old_style(function: Declared[Function]) -> bool:
    source, listed = function.source, function.symbol.parameter_list
    are_names = all(len(one.span) == 1 and source.cursor.is_name(one.span.start) for one in listed)
    return bool(source.language == "c" and function.symbol.body and listed and are_names)


def has_specifier(found: Declared[Function] | Declared[Variable], *wanted: str) -> bool:
    stop = found.symbol.index
    return any(found.source.text(at) in wanted for at in range(found.symbol.specifiers.start, stop))


def all_declarations(draft: Draft, function: Declared[Function]) -> list[Declared[Function]]:
    """A function's prototypes and its definition, less its overloads and other files' statics."""
    symbol = function.symbol
    is_private = has_specifier(function, "static") and not symbol.owner
    return [
        one
        for one in draft.find(Function, symbol.name)
        if one.symbol.owner == symbol.owner
        if one.path == function.path
        or not (is_private or (has_specifier(one, "static") and not symbol.owner))
        if one.source.language == "c" or parameter_types(one) == parameter_types(function)
    ]


def function_at(place: Use) -> Declared[Function] | None:
    """The function whose head has the token."""
    functions = reversed(place.source.outline.functions)
    found = next((one for one in functions if place.index in one.head), None)
    return Declared(place.path, place.source, found) if found else None


def variable_at(fault: Fault, at: int) -> Declared[Variable] | None:
    """The variable that a token of the error's file declares or names."""
    own = next((one for one in fault.source.outline.variables if one.index == at), None)
    if own:
        return Declared(fault.path, fault.source, own)
    found = fault.meaning(at)
    if found and isinstance(found.symbol, Variable):
        return Declared(found.path, found.source, found.symbol)
    return None


def uses_of(variable: Declared[Variable]) -> list[int]:
    """The tokens of a local, in its own file."""
    return [at for at, one in variable.source.uses.items() if one is variable.symbol]


def retyped(variable: Declared[Variable], type_: str) -> list[Edit]:
    """Gives a variable another base type. One of a list gets a declaration of its own."""
    source, symbol = variable.source, variable.symbol
    if symbol.is_alone:
        return [replaced(variable, symbol.type, type_)]
    siblings = [one for one in source.outline.variables if one.type == symbol.type]
    end = siblings[-1].span.stop
    if (
        not is_local(symbol)
        or source.text(end) != ";"
        or source.text(symbol.specifiers.start - 1) == "("
    ):
        return []
    start = source.tokens[symbol.specifiers.start].start
    before = source.code[source.code.rfind("\n", 0, start) + 1 : start]
    gap = f"\n{before}" if not before.strip() else " "
    specifiers = source.code[start : source.tokens[symbol.type.start].start]
    old, at = specifiers + source.written(symbol.type), siblings.index(symbol)
    runs = (old, siblings[:at]), (specifiers + type_, [symbol]), (old, siblings[at + 1 :])
    lines = (
        f"{name} {', '.join(source.written(one.span) for one in run)};" for name, run in runs if run
    )
    return [replaced(variable, range(symbol.specifiers.start, end + 1), gap.join(lines))]


def calls_around(source: Source, at: int) -> Iterator[int]:
    """The `(` of each call that has the token as its name or an argument, from the innermost."""
    cursor = source.cursor
    if cursor.is_name(at) and source.text(at + 1) == "(":
        yield at + 1
    at = cursor.partners.get(at, at) if source.text(at) == ")" else at
    while at >= 0 and source.text(at) not in (";", "{"):
        if source.text(at) == "(" and at in cursor.partners and cursor.is_name(at - 1):
            yield at
        at -= 1
        if source.text(at) in (")", "]", "}"):
            at = cursor.partners.get(at, at) - 1


def joined(tokens: Sequence[str]) -> str:
    """Tokens as text, with the usual spaces."""
    text = ""
    for before, token in zip(["", *tokens], tokens, strict=False):
        are_words = re.match(r"\w\w", before[-1:] + token[0])
        text += f" {token}" if are_words or before == "," else token
    return text
