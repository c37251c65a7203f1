"""A format asks for an integer of another size than its argument has.

    printf("%d pages", count);      ->      printf("%ld pages", count);

`%zu` and an argument with a cast are left alone, since several cures would do for them.
"""

import re
from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled

_CONVERSION = re.compile(r"%[-+ #0]*(\d*|\*)(?:\.(\d*|\*))?([hlzjtL]*)([a-zA-Z%])")
_PRINTERS = re.compile(r"(f|s|sn|as|d)?printf")
_OTHER_SIZE = {"": ("l", "z"), "l": ("",), "ll": ("", "l")}


class WrongFormat(LocalModule):
    name = "wrong_format"
    family = "warning"
    warning = "format"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        tokens = code.source.tokens
        formats = (
            (name, position, tokens[span.start])
            for name, position, span in code.arguments()
            if len(span) == 1
            and tokens[span.start].kind == "string"
            and "%" in code.text(span.start)
        )
        for name, position, string in shuffled(formats, rng):
            given = code.cursor.items(name + 1)[position + 1 :]
            found = [one for one in _CONVERSION.finditer(string.text) if one[4] != "%"]
            is_as_written = len(string.text) == string.end - string.start
            if len(found) != len(given) or not is_as_written or not _is_checked(code, name):
                continue
            for one, argument in shuffled(zip(found, given, strict=True), rng):
                is_plain = code.cursor.operand_end(argument.start) == argument.stop
                if one[4] in "dux" and one[3] in _OTHER_SIZE and is_plain:
                    start, end = (string.start + at for at in one.span(3))
                    size = rng.choice(_OTHER_SIZE[one[3]][: 1 + (one[4] == "u")])
                    yield Slip(Edit(start, end, size), evidence=code.meanings(argument[-1]))


def _is_checked(code: Bodies, name: int) -> bool:
    """Whether the compiler knows that the function takes a format."""
    if _PRINTERS.fullmatch(code.text(name)):
        return True
    heads = (one.source.written(one.tokens) for one in code.meanings(name))
    return any(re.search(r"(?i)\).*(format|printf)\w*\s*\(", head, re.S) for head in heads)
