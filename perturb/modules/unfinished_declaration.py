"""A declaration has no semicolon, or a comma too many: `int a, b,;`.

delete
  - int j = 0; n++;
  + int j = 0 n++;
insert
  - int j;
  + int j,;
replace
  - int j; puts("");
  + int j, puts("");
"""

from ..module import Module
from ..rules import deleting, rewriting


class UnfinishedDeclaration(Module):
    name = "unfinished_declaration"
    unlikely_in_projects = ("insert", "replace")
    delete = deleting("DECLARATION_END")
    insert = rewriting({"DECLARATION_END": ",$", "DECLARATION_COMMA|DECLARATION_END": ",$"})
    replace = rewriting({"DECLARATION_END": ","})
