"""A list of variables names one that the block or its parameters already have."""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module


class DuplicateDeclarator(Module):
    name = "duplicate_declarator"

    def insert(self, rng: Random) -> Change | None:
        if not self.layout.editable_declarators:
            return None
        site = rng.choice(self.layout.editable_declarators)
        declared = [one for one in self.source.outline.declarations if one.role == "variable"]
        end = next(one.scope_end for one in declared if one.index == site.name)
        names = [one.name for one in declared if one.scope_end == end and one.index <= site.name]
        return changes.append(
            self.source, site.span[-1], changes.comma(self.source) + rng.choice(names)
        )
