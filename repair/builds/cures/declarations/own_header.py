"""A name that one of the project's headers declares, or a type that one completes.

Before: stock_pad(8);     After: #include "audit.h"
                                 stock_pad(8);
"""

import re
from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....syntax.symbols import Alias, Function, Record, Variable
from ...code import has_specifier
from ...faults import Fault, Proposals, Rivals
from ...includes import including, spelling_of

_INCOMPLETE = (
    r"(?:incomplete|undefined)(?: definition of| element| class| result)? (?:type|typedef|class)"
    r"|storage size of|implicit instantiation of undefined template"
)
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
        said = " ".join(re.findall(r"['‘](.*?)['’]", fault.message.text))
        names = re.findall(r"\w+", said)
        if fault.says("storage size of|field '\\w+' has incomplete|has initializer but incomplete"):
            declared = (one for one in fault.source.outline.variables if one.index == fault.at)
            names += (fault.text(at) for one in declared for at in one.type)
        for name in list(names):
            for alias in fault.visible(Alias, name):
                names += map(alias.source.text, alias.symbol.meaning)
        yield from ((one, True) for one in dict.fromkeys(names) if one not in _TYPE_WORDS)
    elif fault.kind is Kind.EXPECTED or fault.says(
        "expected|underlying type|elaborated-type|explicit type|without previous declaration"
    ):
        # An unknown type often reads as a syntax error.
        line = fault.source.tokens[fault.at].line if fault.source.tokens else 0
        near = (
            at
            for at in range(max(fault.at - 4, 0), fault.at + 6)
            if fault.source.cursor.is_name(at)
        )
        for at in (at for at in near if fault.source.tokens[at].line == line):
            name = fault.text(at)
            is_known = fault.draft.declarations(name, fault.step) or fault.draft.macros(
                name, fault.step
            )
            if not (is_known or at in fault.source.uses or fault.text(at - 1) in (".", "->")):
                yield name, False


def _homes(fault: Fault, name: str, must_complete: bool) -> Iterator[str]:
    draft = fault.draft
    headers = set(draft.headers)
    for path in (one for one in draft.files_with(name) if one in headers):
        source, declared = draft.source(path), draft.declared_in(path).get(name, ())
        if must_complete:
            gives = any(isinstance(one.symbol, Record) for one in declared)
        else:
            gives = any(one.name == name for one in source.macros) or any(
                not (isinstance(one.symbol, Function | Variable) and one.symbol.owner)
                for one in declared
            )
            gives |= any(
                source.text(at - 1) == "namespace" and source.text(at + 1) == "{"
                for at in source.where(name)
            ) and _opens(fault, path)
        is_defining = any(
            not has_specifier(one, "extern", "const", "constexpr", "inline")
            and not one.symbol.owner
            for one in draft.find(Variable, name)
            if one.path == path and path in draft.codebase.included
        )
        if gives and not (is_defining and "static" in draft.files[path]):
            yield path


def _opens(fault: Fault, path: str) -> bool:
    """Whether the header declares the `b` of the error's `a::b`."""
    at = fault.name_at
    return at is not None and fault.text(at + 2) in fault.draft.declared_in(path)
