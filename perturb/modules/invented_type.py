"""A type that the project might have had: `git_buffer` for `git_buf`, `loop` for `loop_t`.

replace
  - struct text_buf {}; text_buf *out;
  + struct text_buf {}; text_buffer *out;
"""

from collections.abc import Iterator

from ...syntax.words import C_LIBRARY_TYPES, CPP_LIBRARY_TYPES, CPP_TEMPLATES
from .. import names
from ..changes import Change
from ..module import Module
from ..renaming import renamings
from ..rules import one_of

_OF_LIBRARY = C_LIBRARY_TYPES | CPP_LIBRARY_TYPES | CPP_TEMPLATES


class InventedType(Module):
    name = "invented_type"

    @one_of
    def replace(self) -> Iterator[Change]:
        text, sites = self.source.text, self.layout.find("TYPE_NAME")
        own = (
            one
            for one in sites
            if text(one.start) not in _OF_LIBRARY and text(one.start - 2) != "std"
        )
        return renamings(self.layout, own, names.for_type)
