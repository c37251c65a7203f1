"""A type that does not fit: `long float`, `void` for a result, a `float` as a subscript.

insert
  - float f;
  + long float f;
replace
  - int j; a[j]++;
  + float j; a[j]++;
"""

from ..module import Module
from ..rules import rewriting


class WrongType(Module):
    name = "wrong_type"
    unlikely_in_projects = ("insert", "replace")
    insert = rewriting({"@float|double DECLARED": ("long $", "long long $", "unsigned $")})
    replace = rewriting(
        {
            "@int DECLARED ,|;|=": ("float", "double"),  # int column = 0
            "}|; @int|float|double|char FUNCTION": "void",  # int get()
        }
    )
