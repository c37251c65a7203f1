"""A macro was renamed, and some users still have its old name.

char line[MAX_LINE_LEN];      ->      char line[MAX_LINE_SIZE];
"""

from collections.abc import Iterator
from random import Random

from ....project.entities import Entities, Entity, Use
from ..changes.leaving import function_around, macros_used
from ..changes.renaming import Rename


class RenamedMacro(Rename):
    name = "renamed_macro"
    family = "name"

    def entities(self, index: Entities, path: str, rng: Random) -> Iterator[Entity | None]:
        return macros_used(index, path, rng)

    def may_stay(self, use: Use) -> bool:
        """One that stands for an attribute or a loop would give an error of syntax."""
        source, function = use.source, function_around(use.source, use.index)
        following = source.cursor.bracket_end(use.index + 1, "(")
        is_value = not source.text(following).isidentifier() and source.text(following) != "{"
        in_body = function is not None and use.index in function.body
        return is_value and (in_body or source.text(use.index - 1) in ("[", "=", ",", "{"))
