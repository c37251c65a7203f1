"""A block is never closed.

delete
  - if (n) { n++; }
  + if (n) { n++;
insert
  - if (n) n++;
  + if (n) { n++;
"""

from ..module import Module
from ..rules import deleting, rewriting


class MissingBrace(Module):
    name = "missing_brace"
    unlikely_in_projects = ("insert",)
    delete = deleting("}")
    insert = rewriting({"@HEADER_END|else NAME|if|for|return": ("$ {", "${")})
