"""`break` is used to leave a function.

replace
  - if (n) return 0;
  + if (n) break;
"""

from ..module import Module
from ..rules import rewriting


class MisplacedBreak(Module):
    name = "misplaced_break"
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "@return ;": "break",
            "HEADER_END|{ @return @NUMBER|NAME ;": "break",  # return eps;
        }
    )
