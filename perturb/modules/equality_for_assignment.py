"""`==` where `=` was meant: `int n == 0;`.

replace
  - int j = 0;
  + int j == 0;
"""

from ..module import Module
from ..rules import rewriting


class EqualityForAssignment(Module):
    name = "equality_for_assignment"
    unlikely_in_projects = ("replace",)
    replace = rewriting({"DECLARED @=": "=="})
