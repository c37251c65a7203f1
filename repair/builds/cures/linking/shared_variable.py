"""A variable that several sources define, which gcc merged until version 10.

Before: int visits;  in visits.h     After: extern int visits;  in visits.h
                                            int visits;         in visits.c
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_before, replaced
from .....project.symbols import Declared
from .....syntax.symbols import Variable
from ...code import ASSIGNMENTS, erased, has_specifier, words
from ...faults import LinkFault, Proposals
from .placing import defined_in, home_of


def propose_at_link(fault: LinkFault) -> Proposals:
    defined = [] if fault.is_undefined else list(filter(_is_definition, fault.declared(Variable)))
    valued = [one for one in defined if one.symbol.value]
    if len(valued) > 1 or len({str(words(one.source, one.symbol.type)) for one in defined}) > 1:
        return
    in_headers = [one for one in defined if one.path not in fault.draft.steps]
    if len(in_headers) == 1:
        yield _from_header(fault, in_headers[0])
    elif defined and not in_headers and all(one.source.language == "c" for one in defined):
        kept = (valued or defined)[0]
        yield [_prefixed(one, "extern") for one in defined if one != kept and one.symbol.is_alone]


def _is_definition(variable: Declared[Variable]) -> bool:
    """Of a symbol that other sources see."""
    symbol = variable.symbol
    is_declaration = symbol.is_in_class or (has_specifier(variable, "extern") and not symbol.value)
    return not (is_declaration or has_specifier(variable, "static"))


def _prefixed(variable: Declared[Variable], word: str) -> Edit:
    return put_before(variable, variable.symbol.specifiers.start, f"{word} ")


def _from_header(fault: LinkFault, variable: Declared[Variable]) -> list[Edit]:
    draft, source, symbol = fault.draft, variable.source, variable.symbol
    listed = [one for one in source.outline.variables if one.type == symbol.type]
    homeless = [one for one in listed if not _is_in_a_source(fault, one)]
    is_plain = not (symbol.owner or has_specifier(variable, "extern"))
    if not homeless:
        return [_prefixed(variable, "extern")] if is_plain and not symbol.value else []
    uses = [use for one in listed for use in draft.tokens_named(one.name)]
    stores = sum(use.source.text(use.index + 1) in ASSIGNMENTS for use in uses)
    if is_plain and symbol.is_const and symbol.value and symbol.is_alone and stores <= 1:
        return [_prefixed(variable, "static")]
    if source.text(symbol.type[-1]) == "}" and len(uses) == len(listed):
        return [_prefixed(variable, "typedef")]  # An unused `enum { ... } colour;` meant a type.
    if (home := home_of(fault, variable.path, symbol.owner)) is None:
        return []
    type_, edits = _nameable_type(variable)
    if symbol.owner:  # A static member, which its class still declares.
        edits.append(
            replaced(variable, range(symbol.specifiers.start, listed[-1].span.stop + 1), "")
        )
    else:
        edits += [_prefixed(variable, "extern")] if is_plain else []
        edits += (_without_value(variable, one) for one in listed if one.value)
    definition = f"{type_} {', '.join(source.written(one.span) for one in homeless)};"
    return [*edits, defined_in(draft, home, variable, definition)]


def _is_in_a_source(fault: LinkFault, symbol: Variable) -> bool:
    return any(
        one.path in fault.problem.sources and one.symbol.owner == symbol.owner
        for one in filter(_is_definition, fault.draft.find(Variable, symbol.name))
    )


def _nameable_type(variable: Declared[Variable]) -> tuple[str, list[Edit]]:
    """Its type as another file can write it, with the edit that gives a nameless one a tag."""
    source, symbol = variable.source, variable.symbol
    if source.text(symbol.type[-1]) != "}":
        written = source.written(range(symbol.specifiers.start, symbol.type.stop))
        return written.removeprefix("extern "), []
    keyword = symbol.type.start
    if source.cursor.is_name(keyword + 1):
        return source.written(range(keyword, keyword + 2)), []
    tagged = f"{source.text(keyword)} {symbol.name}_type"
    return tagged, [replaced(variable, keyword, tagged)]


def _without_value(where: Declared[Variable], symbol: Variable) -> Edit:
    start = symbol.value.start - (where.source.text(symbol.value.start - 1) == "=")
    return erased(where, range(start, symbol.span.stop))
