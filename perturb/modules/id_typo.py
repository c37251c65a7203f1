"""DrPerturb's ID-typo: an identifier.

delete
  - int f(int n) { return n; }
  + int f(int n) { return; }
insert
  - int f(int n) { return n; }
  + int f(int n) { return i n; }
replace
  - int f(int n) { return n; }
  + int f(int n) { return k; }
"""

from random import Random

from ...syntax import Source
from .. import changes
from ..changes import Change
from ..module import Module

_USUAL_NAMES = ("a", "b", "c", "i", "j", "k", "m", "n", "s", "t", "x", "y", "ans", "sum", "temp")
_SHARE_OF_OWN_NAMES = 0.5


class IdTypo(Module):
    name = "id_typo"
    unlikely_in_projects = ("delete", "insert", "replace")

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        declared = [one for one in source.outline.symbols if one.role != "type"]
        used = [index for index, meant in source.uses.items() if meant.role != "type"]
        self.sites = source.keep_editable([one.index for one in declared] + used)
        # Names from every scope: one from elsewhere is undeclared here, one from here may clash.
        self.names = [one.name for one in declared if one.name != "main"]

    def delete(self, rng: Random) -> Change | None:
        return changes.delete(self.source, rng.choice(self.sites)) if self.sites else None

    def insert(self, rng: Random) -> Change | None:
        if not self.sites:
            return None
        return changes.insert(self.source, rng.choice(self.sites), self._name(rng))

    def replace(self, rng: Random) -> Change | None:
        if not self.sites:
            return None
        return changes.replace(self.source, rng.choice(self.sites), self._name(rng))

    def _name(self, rng: Random) -> str:
        return rng.choice((rng.random() < _SHARE_OF_OWN_NAMES and self.names) or _USUAL_NAMES)
