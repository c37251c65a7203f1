"""A `const` is missing: on a method, on a reference or pointer, or on an array's size."""

from ..module import Module
from ..rules import deleting


class DroppedConst(Module):
    name = "dropped_const"
    delete = deleting(
        "METHOD_PARAMETERS_END @const",
        "(|, @const WHOLE_TYPE &",
        "@const WHOLE_TYPE * NAME",
        "@const|constexpr WHOLE_TYPE NEW_VARIABLE = NUMBER",
    )
