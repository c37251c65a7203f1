"""A field or a method that the type might have had.

if (buffer->len > 0)        ->      if (buffer->length > 0)
if (names.empty())          ->      if (names.isEmpty())
"""

from collections.abc import Iterator
from random import Random

from ....syntax.symbols import Function, Variable
from ... import changes, names
from ..local import Bodies, LocalModule, Slip, interleaved
from ..local.inventing import inventions
from ..order import shuffled

# What other languages and libraries call the members of the standard containers.
_ELSEWHERE = {
    "empty": ("isEmpty", "is_empty"),
    "push_back": ("add", "push"),
    "substr": ("substring",),
    "c_str": ("cstr",),
    "size": ("length",),
    "pop_back": ("removeLast",),
    "back": ("last",),
}


class InventedMember(LocalModule):
    name = "invented_member"
    family = "member"
    expects = "no member named|has no member"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        members = code.find(".|-> @NAME")
        called = [one for one in members if code.text(one.stop) == "("]
        fields = members if code.is_c else (one for one in members if code.text(one.stop) != "(")
        return interleaved(
            rng,
            inventions(code, fields, (Variable,), names.for_variable, rng),
            inventions(code, called, (Function,), names.for_function, rng),
            self._of_library(code, called, rng),
        )

    def _of_library(self, code: Bodies, called: list[range], rng: Random) -> Iterator[Slip]:
        for site in shuffled((one for one in called if code.text(one.start) in _ELSEWHERE), rng):
            start = code.cursor.operand_start(site.start - 2)
            owner = None if start is None else code.type_of(range(start, site.start - 1))
            is_container = owner and owner.base.startswith("std ::") and "_ptr" not in owner.base
            if is_container and not code.has_twin(site.start):
                other = rng.choice(_ELSEWHERE[code.text(site.start)])
                yield Slip(changes.replace(code.source, site, other))
