"""A field was renamed, and some users still have its old name.

reply->len = 0;      ->      reply->length = 0;
"""

from ....project.symbols import Declared
from ....syntax.symbols import Symbol, Variable
from ..changes.renaming import Rename


class RenamedField(Rename):
    name = "renamed_field"

    def fits(self, found: Declared[Symbol]) -> bool:
        return isinstance(found.symbol, Variable) and found.symbol.is_in_class
