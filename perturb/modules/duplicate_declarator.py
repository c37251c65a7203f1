"""A list of variables names one that the block or its parameters already have.

insert
  - int j, k;
  + int j, k, j;
"""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module


class DuplicateDeclarator(Module):
    name = "duplicate_declarator"
    unlikely_in_projects = ("insert",)

    def insert(self, rng: Random) -> Change | None:
        if not self.layout.editable_declared:
            return None
        site = rng.choice(self.layout.editable_declared)
        earlier = self.layout.visible_at(site.index)
        names = [site.name, *(one.name for one in earlier if one.scope_end == site.scope_end)]
        return changes.append(
            self.source, site.span[-1], self.layout.style.respace(", ") + rng.choice(names)
        )
