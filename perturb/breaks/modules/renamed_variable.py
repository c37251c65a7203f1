"""A global variable or constant was renamed, and some users still have its old name.

if (size > kMaxFileSize)      ->      if (size > kMaxFileLength)
"""

from ....project.symbols import Declared
from ....syntax.symbols import Symbol, Variable
from ..changes.renaming import Rename


class RenamedVariable(Rename):
    name = "renamed_variable"
    family = "name"

    def fits(self, found: Declared[Symbol]) -> bool:
        return isinstance(found.symbol, Variable) and not found.symbol.is_in_class
