"""A type that the project might have had.

text_buf line;              ->      text_buffer line;
"""

from collections.abc import Iterator
from random import Random

from ....syntax.symbols import Alias, Function, Record
from ....syntax.words import TAGS
from ... import names
from ..local import Bodies, LocalModule, Slip
from ..local.inventing import inventions


class InventedType(LocalModule):
    name = "invented_type"
    family = "type name"
    expects = "unknown type|not name a type|not declared|undeclared|storage size|not a member"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        # `struct other *p` would declare a new type, and fail further on for another reason.
        sites = (
            one.type[-1:]
            for one in code.locals
            if code.cursor.is_name(one.type[-1]) and code.text(one.type.start) not in TAGS
        )
        return inventions(code, sites, (Record, Alias, Function), names.for_type, rng)
