"""A value is passed on without the cast, `get()`, `c_str()` or `std::move` that it needs."""

from ..module import Module
from ..rules import deleting, rewriting


class DroppedConversion(Module):
    name = "dropped_conversion"
    languages = ("cpp",)
    delete = deleting("NAME|)|] @. @get|c_str|data @( @) ,|)|;")
    replace = rewriting(
        {
            "reinterpret_cast|const_cast ANGLES ( x:OPERAND )": "{x}",
            "@reinterpret_cast <": "static_cast",
            "std :: move ( x:OPERAND )": "{x}",
        }
    )
