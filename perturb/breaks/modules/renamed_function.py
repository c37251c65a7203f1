"""A function was renamed, and some callers still use its old name.

list_free(items);      ->      list_destroy(items);
"""

from ....project.symbols import Declared
from ....syntax.symbols import Function, Symbol
from ..changes.renaming import Rename


class RenamedFunction(Rename):
    name = "renamed_function"
    family = "name"

    def fits(self, found: Declared[Symbol]) -> bool:
        return isinstance(found.symbol, Function) and not found.symbol.owner
