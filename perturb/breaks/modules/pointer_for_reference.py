"""A function gets an object where it takes a pointer, or a pointer where it takes the object.

buffer_init(&line);         ->      buffer_init(line);
Print(journey, stream);     ->      Print(&journey, stream);
Add(*route);                ->      Add(route);
"""

import re
from collections.abc import Iterator
from random import Random

from ... import changes
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled

_CONSTANT = re.compile(r"[A-Z][A-Z\d_]+|k[A-Z]\w*")


class PointerForReference(LocalModule):
    name = "pointer_for_reference"
    family = "conversion"
    expects = "conver|incompatible|no matching|invalid initialization|not (bind|initialize)"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        if code.is_c and not code.warns("incompatible-pointer-types"):
            return
        # A pointer gets a `&` too many only by the example of another call.
        addressed = {
            (code.text(name), position)
            for name, position, span in code.arguments()
            if code.text(span.start) == "&"
        }
        for name, position, span in shuffled(code.arguments(), rng):
            mark = code.text(span.start)
            operand = span[1:] if mark in ("&", "*") else span
            if not code.cursor.is_name(span[-1]) or not (given := code.type_of(operand)):
                continue
            call = code.parameter(name, position)
            if not (call and (wanted := call.wanted)) or wanted.base in ("void", "bool"):
                continue
            if operand != span:
                edit = changes.delete(code.source, span.start)
            elif _CONSTANT.fullmatch(code.text(span[-1])):
                continue
            elif wanted.is_reference or (
                wanted.depth
                and wanted[:2] == given[:2]
                and (code.text(name), position) in addressed
            ):
                edit = changes.prepend(code.source, span.start, "&")
            else:
                continue
            yield Slip(edit, evidence=[call.callee, *code.meanings(span[-1])[:1]])
