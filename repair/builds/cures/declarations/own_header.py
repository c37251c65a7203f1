"""A name that one of the project's headers declares, or a type that one completes.

Before: stock_pad(8);     After: #include "audit.h"
                                 stock_pad(8);
"""

import re
from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....syntax.symbols import Alias, Function, Record, Variable
from ...code import has_specifier, words
from ...faults import Fault, Proposals, Rivals
from ...includes import including, spelling_of

_INCOMPLETE = (
    r"(?:incomplete|undefined)(?: definition of| element| class| result)? (?:type|typedef|class)"
    r"|storage size of|implicit instantiation of undefined template"
)
_NAMES_ONLY_THE_VARIABLE = r"storage size of|field '\w+' has incomplete|initializer but incomplete"
# An unknown type often reads as a syntax error.
_MISREAD_TYPE = "expected|underlying type|elaborated-type|explicit type|without previous decl"
_TYPE_WORDS = frozenset(("struct", "class", "union", "enum", "const", "volatile", "aka"))


def propose(fault: Fault) -> Proposals:
    draft = fault.draft
    for name, must_complete in wanted_names(fault):
        homes = [one for one in _homes(fault, name, must_complete) if one != fault.path]
        # A header that includes one of the others only passes the name on.
        reach = {one: draft.included_by(one, fault.step) for one in homes}
        homes = [
            one
            for one in homes
            if not any(other in reach[one] and one not in reach[other] for other in homes)
        ]
        spellings = (spelling_of(one, draft, fault.path, fault.step) for one in homes)
        yield Rivals([edits for one in spellings if one for edits in including(fault, one)])


def wanted_names(fault: Fault) -> Iterator[tuple[str, bool]]:
    """The names that a header may give, each with whether it is a type to be completed."""
    if fault.unknown and not fault.is_member:
        yield fault.unknown, False
    elif fault.says(_INCOMPLETE) or fault.kind is Kind.INCOMPLETE_TYPE:
        yield from ((name, True) for name in _incomplete_types(fault))
    elif fault.kind is Kind.EXPECTED or fault.says(_MISREAD_TYPE):
        yield from ((name, False) for name in _strangers(fault))


def _incomplete_types(fault: Fault) -> list[str]:
    names = re.findall(r"\w+", " ".join(re.findall(r"['‘](.*?)['’]", fault.message.text)))
    if fault.says(_NAMES_ONLY_THE_VARIABLE):
        declared = (one for one in fault.source.outline.variables if one.index == fault.at)
        names += (fault.text(at) for one in declared for at in one.type)
    for alias in [one for name in names for one in fault.visible(Alias, name)]:
        names += words(alias.source, alias.symbol.meaning)
    return [one for one in dict.fromkeys(names) if one not in _TYPE_WORDS]


def _strangers(fault: Fault) -> Iterator[str]:
    """The names beside the error that nothing in the compile declares."""
    draft, source = fault.draft, fault.source
    for at in filter(source.cursor.is_name, range(fault.at - 4, fault.at + 6)):
        name = fault.text(at)
        if source.tokens[at].line != source.tokens[fault.at].line or fault.text(at - 1) in (
            ".",
            "->",
        ):
            continue
        if not (
            at in source.uses
            or draft.declarations(name, fault.step)
            or draft.macros(name, fault.step)
        ):
            yield name


def _homes(fault: Fault, name: str, must_complete: bool) -> list[str]:
    gives = _completes if must_complete else _declares
    headers = set(fault.draft.headers)
    return [
        one for one in fault.draft.files_with(name) if one in headers and gives(fault, one, name)
    ]


def _completes(fault: Fault, path: str, name: str) -> bool:
    return any(
        isinstance(one.symbol, Record) for one in fault.draft.declared_in(path).get(name, ())
    )


def _declares(fault: Fault, path: str, name: str) -> bool:
    source, declared = fault.draft.source(path), fault.draft.declared_in(path)
    # A header's static variable would be another one in each source that includes it.
    variables = (one for one in fault.draft.find(Variable, name) if one.path == path)
    if any(has_specifier(one, "static") and not one.symbol.is_const for one in variables):
        return False
    symbols = (one.symbol for one in declared.get(name, ()))
    if any(not (isinstance(one, Function | Variable) and one.owner) for one in symbols):
        return True
    is_namespace = any(source.text(at - 1) == "namespace" for at in source.where(name))
    if is_namespace and fault.name_at is not None:
        return fault.text(fault.name_at + 2) in declared  # The `b` of `a::b`.
    return any(one.name == name for one in source.macros)
