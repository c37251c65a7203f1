"""A class, an enum or a typedef was renamed, and some users still have its old name.

buffer_t *out;      ->      buf_t *out;
"""

from ....project.entities import Use
from ....project.symbols import Declared
from ....syntax.symbols import Symbol
from ....syntax.words import TAGS
from ..changes.leaving import function_around
from ..changes.renaming import Rename


class RenamedType(Rename):
    name = "renamed_type"
    family = "type name"

    def fits(self, found: Declared[Symbol]) -> bool:
        return found.symbol.role == "type"

    def may_stay(self, use: Use) -> bool:
        """`struct old *p` declares a new type. No rename misses the class's own methods."""
        source, function = use.source, function_around(use.source, use.index)
        is_base = any(use.index in one.bases for one in source.outline.records)
        if is_base or source.text(use.index - 1) in TAGS:
            return False
        return not function or function.owner != source.text(use.index)
