"""A constant, an enumerator or a macro that the project might have had.

char line[MAX_LEN];         ->      char line[MAX_LENGTH];
"""

from collections.abc import Iterator
from random import Random

from ....syntax.symbols import Enumerator, Variable
from ... import changes, names
from ..local import Bodies, LocalModule, Slip, interleaved
from ..local.inventing import inventions, other_name
from ..order import shuffled


class InventedConstant(LocalModule):
    name = "invented_constant"
    family = "name"
    expects = "undeclared|not declared|not a member|no member named"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        sites = code.find("CONSTANT")
        declared = inventions(code, sites, (Enumerator, Variable), names.for_constant, rng)
        return interleaved(rng, declared, self._macros(code, sites, rng))

    def _macros(self, code: Bodies, sites: list[range], rng: Random) -> Iterator[Slip]:
        for site in shuffled(sites, rng):
            name = code.text(site.start)
            other = other_name(code, name, names.for_constant, rng)
            if other is None or code.has_twin(site.start):
                continue
            if defined := code.symbols.macros(name, code.step):
                shown = [(path, one.name_token.start, one.name_token.end) for path, one in defined]
                yield Slip(changes.replace(code.source, site, other), evidence=shown)
