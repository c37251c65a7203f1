"""A block of several statements has no braces, so only its first is governed.

delete
  - if (n) { n++; m++; } else ;
  + if (n) n++; m++; else ;
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Made
from ..module import Module
from ..rules import one_of


class UnbracedBlock(Module):
    name = "unbraced_block"

    @one_of
    def delete(self) -> Iterator[Made]:
        source, layout = self.source, self.layout
        for brace in layout.find("HEADER_END @{"):
            block = layout.cursor.bracketed(brace.start)
            has_several = layout.cursor.statement_end(block.start + 1) < block[-1]
            if has_several and source.text(block.stop) == "else":
                yield [changes.delete(source, block[0]), changes.delete(source, block[-1])]
