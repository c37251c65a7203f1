"""Several overloads fit a call equally: `abs` of an unsigned value.

delete
  - n = abs((int)s.size() - n);
  + n = abs(s.size() - n);
insert
  - int k = 1; n = abs(k);
  + unsigned int k = 1; n = abs(k);
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import deleting, one_of


class AmbiguousCall(Module):
    name = "ambiguous_call"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "insert")

    delete = deleting(
        "abs ( @( WHOLE_TYPE @) NAME . size|length",  # abs((int)s.size() - n)
    )

    @one_of
    def insert(self) -> Iterator[Change]:
        source, layout = self.source, self.layout
        for use in layout.find("abs ( @AN_INT|A_LONG|ARRAY"):
            written = layout.variable_uses[use.start].type
            if source.text(written.start) in ("int", "long"):
                yield changes.prepend(source, written.start, "unsigned ")
