"""A comma between declared variables is lost or mistyped: `int i.j;`.

delete
  - int j, k;
  + int j k;
replace
  - int j,k;
  + int j.k;
"""

from ..module import Module
from ..rules import deleting, rewriting


class DeclaratorComma(Module):
    name = "declarator_comma"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting("DECLARATION_COMMA")
    replace = rewriting({"DECLARATION_COMMA": (".", ".", ";")})
