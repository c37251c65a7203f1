"""A condition follows `else`, or none follows `else if`.

delete
  - if (n); else if (m) n++;
  + if (n); else (m) n++;
insert
  - if (n); else {}
  + if (n); else if {}
replace
  - if (n); else if (m);
  + if (n); if else (m);
"""

from ..module import Module
from ..rules import deleting, rewriting


class ElseCondition(Module):
    name = "else_condition"
    unlikely_in_projects = ("delete", "insert", "replace")
    delete = deleting("else @if")
    insert = rewriting({"@else {|NAME|return": "$ if"})
    replace = rewriting({"else if": "if else"})
