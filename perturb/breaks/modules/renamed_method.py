"""A method was renamed, with its overrides, and some callers still use its old name.

cache->Lookup(key);      ->      cache->Find(key);
"""

from ....project.symbols import Declared
from ....syntax.symbols import Function, Symbol
from ..changes.renaming import Rename


class RenamedMethod(Rename):
    name = "renamed_method"
    family = "member"
    languages = ("cpp",)

    def fits(self, found: Declared[Symbol]) -> bool:
        return isinstance(found.symbol, Function) and found.symbol.is_in_class
