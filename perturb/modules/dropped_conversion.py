"""A value is passed on without the cast, `get()`, `c_str()` or `std::move` that it needs.

delete
  - string name; int k = puts(name.c_str());
  + string name; int k = puts(name);
replace
  - int *p; char *bytes = reinterpret_cast<char *>(p);
  + int *p; char *bytes = p;
"""

from ..module import Module
from ..rules import deleting, rewriting


class DroppedConversion(Module):
    name = "dropped_conversion"
    languages = ("cpp",)
    delete = deleting(
        "NAME|)|] @. @get|c_str|data @( @) ,|)|;",  # puts(s.c_str())
    )
    replace = rewriting(
        {
            # reinterpret_cast<char *>(p)
            "reinterpret_cast|const_cast ANGLES ( x:OPERAND )": "{x}",
            "@reinterpret_cast <": "static_cast",
            "std :: move ( x:OPERAND )": "{x}",  # std::move(p)
        }
    )
