"""A statement ends with no semicolon, or with a colon or a comma.

delete
  - n++;
  + n++
replace
  - n++;
  + n++:
"""

from ..module import Module
from ..rules import deleting, rewriting


class MissingSemicolon(Module):
    name = "missing_semicolon"
    unlikely_in_projects = ("replace",)
    delete = deleting("STATEMENT_END")
    replace = rewriting({"STATEMENT_END": (":", ":", ",", ",", ".")})
