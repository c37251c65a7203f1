"""A constant or an enumerator that the project might have had: `MAX_LENGTH` for `MAX_LEN`.

replace
  - enum { MAX_LEN = 9 }; int k = MAX_LEN;
  + enum { MAX_LEN = 9 }; int k = MAX_LENGTH;
"""

from collections.abc import Iterator

from .. import names
from ..changes import Change
from ..module import Module
from ..renaming import renamings
from ..rules import one_of


class InventedConstant(Module):
    name = "invented_constant"

    @one_of
    def replace(self) -> Iterator[Change]:
        return renamings(self.layout, self.layout.find("CONSTANT"), names.for_constant)
