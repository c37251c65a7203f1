"""A variable that several sources define, which gcc merged until version 10.

Before: int visits;  in visits.h     After: extern int visits;  in visits.h
                                            int visits;         in visits.c
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_before, replaced
from .....project.symbols import Declared
from .....syntax.symbols import Variable
from ...code import ASSIGNMENTS, has_specifier, words
from ...faults import LinkFault, Proposals
from .placing import defined_in, home_of


def propose_at_link(fault: LinkFault) -> Proposals:
    found = [] if fault.is_undefined else fault.declared(Variable)
    defined = [
        one
        for one in found
        if not one.symbol.is_in_class
        and (one.symbol.value or not has_specifier(one, "extern"))
        and not has_specifier(one, "static")
    ]
    in_headers = [one for one in defined if one.path not in fault.draft.steps]
    in_sources = [one for one in defined if one.path in fault.draft.steps]
    if len({str(words(one.source, one.symbol.type)) for one in defined}) > 1:
        return
    valued = [one for one in defined if one.symbol.value]
    if len(valued) > 1:
        return
    if len(in_headers) == 1:
        yield from _from_header(fault, in_headers[0])
    elif (
        not in_headers
        and len(in_sources) > 1
        and all(fault.draft.language_of(one.path) == "c" for one in in_sources)
    ):
        kept = (valued or in_sources)[0]
        yield [
            put_before(one, one.symbol.specifiers.start, "extern ")
            for one in in_sources
            if one != kept and one.symbol.is_alone
        ]


def _from_header(fault: LinkFault, variable: Declared[Variable]) -> Proposals:
    source, symbol = variable.source, variable.symbol
    siblings = [one for one in source.outline.variables if one.type == symbol.type]
    start = symbol.specifiers.start
    extern = (
        []
        if has_specifier(variable, "extern") or symbol.owner
        else [put_before(variable, start, "extern ")]
    )
    elsewhere = {
        one.name
        for one in siblings
        for other in fault.draft.find(Variable, one.name)
        if other.path in fault.problem.sources
        and not has_specifier(other, "extern", "static")
        and other.symbol.owner == symbol.owner
    }
    if len(elsewhere) == len(siblings):
        yield [] if symbol.value else extern
        return
    is_changed = any(
        one.source.text(one.index + 1) in ASSIGNMENTS
        and (one.path, one.index) != (variable.path, symbol.index)
        for one in fault.draft.tokens_named(symbol.name)
    )
    if symbol.is_const and symbol.value and symbol.is_alone and extern and not is_changed:
        yield [put_before(variable, start, "static ")]
        return
    has_body = source.text(symbol.type[-1]) == "}"
    if has_body and all(
        len(fault.draft.files_with(one.name)) == 1 and len(source.where(one.name)) == 1
        for one in siblings
    ):
        # `enum { ... } colour;` that nothing uses was meant as a type.
        yield [put_before(variable, start, "typedef ")]
        return
    edits: list[Edit] = list(extern)
    type_ = source.written(range(start, symbol.type.stop)).removeprefix("extern ")
    if has_body:
        keyword = symbol.type.start
        tag = (
            source.text(keyword + 1)
            if source.cursor.is_name(keyword + 1)
            else f"{symbol.name}_type"
        )
        edits += (
            []
            if source.cursor.is_name(keyword + 1)
            else [replaced(variable, keyword, f"{source.text(keyword)} {tag}")]
        )
        type_ = f"{source.text(keyword)} {tag}"
    for one in (one for one in siblings if one.value):
        last = one.value.start - 1 - (source.text(one.value.start - 1) == "=")
        edits.append(
            Edit(source.tokens[last].end, source.tokens[one.span[-1]].end, "", variable.path)
        )
    if symbol.owner:  # A class's static member, which the class still declares.
        edits = [replaced(variable, range(start, siblings[-1].span.stop + 1), "")]
    left = (source.written(one.span) for one in siblings if one.name not in elsewhere)
    definition = f"{type_} {', '.join(left)};"
    if home := home_of(fault, variable.path, symbol.owner):
        yield [*edits, defined_in(fault.draft, home, variable, definition)]
