"""A `const` is missing: on a method, on a reference or pointer, or on an array's size.

delete
  - struct S { int get() const; }; int f(const S &p) { return p.get(); }
  + struct S { int get(); }; int f(const S &p) { return p.get(); }
"""

from ..module import Module
from ..rules import deleting


class DroppedConst(Module):
    name = "dropped_const"
    delete = deleting(
        "METHOD_PARAMETERS_END @const",
        "(|, @const WHOLE_TYPE &",  # const Pt &a
        "@const WHOLE_TYPE * NAME",  # const char *at
        "@const|constexpr WHOLE_TYPE NEW_VARIABLE = NUMBER",  # const int k = 1
    )
