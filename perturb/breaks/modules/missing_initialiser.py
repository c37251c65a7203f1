"""A struct's initialiser stops before its last field, which was zero.

totals sum = {1, 2, 0};     ->      totals sum = {1, 2};
"""

from collections.abc import Iterator
from random import Random

from ....syntax.symbols import Record, Variable
from ... import changes
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled

_ZEROS = ("0", "0.0", "NULL", "nullptr", "false")


class MissingInitialiser(LocalModule):
    name = "missing_initialiser"
    family = "warning"
    warning = "missing-field-initializers"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        cursor, text = code.cursor, code.text
        braced = (one for one in code.layout.declared if text(one.value.start) == "{" and one.value)
        for one in shuffled(braced, rng):
            lists = [one.value]
            if one.sort == "array":
                is_flat = text(cursor.skip(one.index + 1)) == "="
                lists = [
                    row
                    for row in cursor.items(one.value.start)
                    if is_flat and text(row.start) == "{"
                ]
            for row in shuffled(lists, rng)[:2]:
                items = cursor.items(row.start)
                if len(items) < 3 or text(row.start + 1) == "." or code.follows_comment(row[-1]):
                    continue
                is_zero = len(items[-1]) == 1 and text(items[-1].start) in _ZEROS
                if (
                    not is_zero
                    or code.follows_comment(items[-1].start)
                    or items[-1].stop != row[-1]
                ):
                    continue
                records = code.symbols.find(Record, text(one.type[-1]), code.step)
                members = code.symbols.members(records[0]) if records else []
                # A class with a constructor or with default values draws no warning.
                is_plain = all(
                    isinstance(m.symbol, Variable) and not m.symbol.value for m in members
                )
                if is_plain and (records or code.is_c):
                    yield Slip(changes.delete_item(code.source, items[-1]), evidence=records)
