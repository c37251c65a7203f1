"""An enumerator was renamed, and some users still have its old name.

case TOKEN_STRING:      ->      case TOKEN_STR:
"""

from ....project.symbols import Declared
from ....syntax.symbols import Enumerator, Symbol
from ..changes.renaming import Rename


class RenamedEnumerator(Rename):
    name = "renamed_enumerator"
    family = "name"

    def fits(self, found: Declared[Symbol]) -> bool:
        return isinstance(found.symbol, Enumerator)
