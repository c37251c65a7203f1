"""`struct`, `union` or `enum` is left out before a tag, as it may be in C++.

delete
  - struct point one;
  + point one;
"""

from ..module import Module
from ..rules import deleting


class DroppedTag(Module):
    name = "dropped_tag"
    languages = ("c",)
    delete = deleting("@struct|union|enum NAME NAME|*|)")
