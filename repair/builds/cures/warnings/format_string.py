"""A format that does not match its argument, or a text that is passed as a format.

Before: printf("%d", size);     After: printf("%zu", size);
Before: printf(text);           After: printf("%s", text);
"""

import re

from .....perturb.breaks.changes.editing import put_before
from ...code import calls_around
from ...faults import Fault, Proposals

_CONVERSION = re.compile(r"(%[-+ #0-9.*]*)?[hlzjtL]*([a-zA-Z])")
_CLASSES = ("diuxXo", "fFeEgG")
_LENGTHS = {"size_t": "z", "ssize_t": "z", "ptrdiff_t": "t", "intmax_t": "j", "uintmax_t": "j"}


def propose(fault: Fault) -> Proposals:
    if fault.flag == "format-security":
        # gcc's column is that of the statement, or even of the line.
        tokens = fault.source.tokens
        on_line = (at for at in fault.source.where("(") if tokens[at].line == tokens[fault.at].line)
        calls = (at for at in on_line if fault.source.cursor.is_name(at - 1))
        heads = {one.parameters.start for one in fault.source.outline.functions}
        for opening in dict.fromkeys((*calls_around(fault.source, fault.at), *calls)):
            if opening in heads:
                continue
            yield [
                put_before(fault, item.start, '"%s", ')
                for item in fault.source.cursor.items(opening)[-1:]
            ]
    elif fault.flag == "format":
        for edits in fault.hinted():
            hint = edits[0]
            old, new = (
                _CONVERSION.fullmatch(one)
                for one in (fault.draft.files[hint.path][hint.start : hint.end], hint.text)
            )
            # Between a number and a string, the argument may be what is wrong.
            if (
                old
                and new
                and len(edits) == 1
                and any(old[2] in one and new[2] in one for one in _CLASSES)
            ):
                yield [hint._replace(text=_portable(fault, new))]


def _portable(fault: Fault, hint: re.Match[str]) -> str:
    found = fault.says(r"has type '(?:std::)?(.*?)(?: \*)?'")
    is_unsigned = "unsigned" in fault.message.text.rpartition("has type")[2]
    letter = "u" if is_unsigned and hint[2] in "di" else hint[2]
    type_ = re.sub(r".*::size_type", "size_t", found[1]) if found else ""
    return (
        f"{hint[1] or ''}{_LENGTHS[type_]}{letter}" if type_ in _LENGTHS else hint[0][:-1] + letter
    )
