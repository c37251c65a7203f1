"""A variable goes by a name that means the same: `buffer` for `buf`, `mutex` for `mutex_`.

replace
  - int f(char *buf) { return *buf; }
  + int f(char *buf) { return *buffer; }
"""

from collections.abc import Iterator

from .. import names
from ..changes import Change
from ..module import Module
from ..renaming import renamings
from ..rules import one_of


class StaleName(Module):
    name = "stale_name"

    @one_of
    def replace(self) -> Iterator[Change]:
        """A field that a header declares is known by its trailing `_` or its leading `m_`."""
        layout, text = self.layout, self.source.text
        sites = (
            one
            for one in layout.find("NAME")
            if one.start in layout.variable_uses or self._is_marked_field(one.start)
            if text(one.start - 1) not in (".", "->", "::")
        )
        return renamings(layout, sites, names.for_variable)

    def _is_marked_field(self, at: int) -> bool:
        name = self.source.text(at)
        is_marked = name.startswith("m_") or (name.endswith("_") and not name.endswith("__"))
        return is_marked and at not in self.layout.variable_at
