"""A value in braces that C++11 no longer converts by itself.

Before: signed char bytes[] = {200};
After: signed char bytes[] = {static_cast<signed char>(200)};
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after, put_before
from ...code import words
from ...conversions import short_type
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    if fault.says("narrow"):
        yield [edit for one in fault.alike() if one.says("narrow") for edit in _cast(one)]


def _cast(fault: Fault) -> list[Edit]:
    found = fault.says(r"to (?:type )?'([^']*)'(?: in| \[|$)")
    cursor, at = fault.source.cursor, fault.at
    if not found:
        return []
    # gcc may point at the closing brace, and then quotes the value.
    opening = cursor.partners.get(at, at) if fault.text(at) == "}" else at
    while opening > 0 and (fault.text(opening) != "{" or cursor.partners.get(opening, 0) < at):
        opening -= 1
    items = [one for one in cursor.items(opening) if at in one]
    if not items and (value := fault.says(r"conversion of '(\d+)'")):
        numbers = (
            at for at in cursor.bracketed(opening) if fault.source.tokens[at].kind == "number"
        )
        items = [
            range(at, at + 1)
            for at in numbers
            if _value(words(fault.source, range(at, at + 1))[0]) == int(value[1])
        ]
    cast = f"static_cast<{short_type(found[1])}>("
    return [
        edit
        for one in items
        for edit in (put_before(fault, one.start, cast), put_after(fault, one[-1], ")"))
    ]


def _value(number: str) -> int | None:
    try:
        return int(number.rstrip("uUlL"), 0)
    except ValueError:
        return None
