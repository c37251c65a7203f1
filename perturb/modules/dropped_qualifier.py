"""A name lacks its class or namespace, or has one colon for two: `std:cout`.

delete
  - struct S { int get(int k) const; }; int S::get(int k) const { return k; }
  + struct S { int get(int k) const; }; int get(int k) const { return k; }
replace
  - std::string word;
  + std:string word;
"""

from ..module import Module
from ..rules import deleting, rewriting


class DroppedQualifier(Module):
    name = "dropped_qualifier"
    languages = ("cpp",)
    unlikely_in_projects = ("replace",)
    delete = deleting(
        "@NAME @:: METHOD",  # S::get(int k)
        "@NAME @:: NAME (|)|;|,|<",  # parser::expr()
        "std ::",
    )
    replace = rewriting({"NAME @:: NAME": (":", ".")})
