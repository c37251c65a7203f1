"""A condition or a loop governs nothing: `if (n) }`.

delete
  - { while (n--); }
  + { while (n--) }
insert
  - { n++; }
  + { n++; if }
"""

from ..module import Module
from ..rules import deleting, rewriting


class EmptyBranch(Module):
    name = "empty_branch"
    unlikely_in_projects = ("delete", "insert")
    delete = deleting("HEADER_END @; }")
    insert = rewriting({"@; }": ("$ else", "$ if", "$ for", "$ if()", "$ int")})
