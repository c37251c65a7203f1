"""A variable is declared a second time: `int sum = 0;` where `sum = 0;` was meant.

insert
  - int j; j = 0;
  + int j; int j = 0;
"""

from ..module import Module
from ..rules import rewriting


class Redeclaration(Module):
    name = "redeclaration"
    unlikely_in_projects = ("insert",)
    insert = rewriting({";|{|}|HEADER_END @VARIABLE =": ("int $",) * 6 + ("float $", "char $")})
