"""Cuts a long file into programs: a function each, with what it needs of the rest.

Macros hide a file's structure, so it is read from the preprocessor's output. `MarkedFile` numbers
places in the text first, and that ties each expanded token to the author's own words.
"""

from .chunks import MarkedFile
from .cutter import Cutter, Keep
from .layout import Cut
from .pieces import Function

__all__ = ["Cut", "Cutter", "Function", "Keep", "MarkedFile"]
