"""A `#define` is written like a statement: `#define N 10;`, `#define N = 10`.

insert
  - #define N 9
  - int a[N];
  + #define N 9;
  + int a[N];
"""

import re
from random import Random

from ..changes import Change
from ..headers import is_below_includes
from ..module import Module

_CONSTANT = re.compile(r"(?m)^#define[ \t]+\w+[ \t]+([\d.]+)[ \t]*$")


class DefineAsStatement(Module):
    name = "define_as_statement"
    unlikely_in_projects = ("insert",)

    def insert(self, rng: Random) -> Change | None:
        constants = self.layout.lines(_CONSTANT)
        if not (lines := [one for one in constants if is_below_includes(self.layout, one.end())]):
            return None
        start, end = rng.choice(lines).span(1)
        return Change(end, end, ";") if rng.random() < 0.8 else Change(start, start, "= ")
