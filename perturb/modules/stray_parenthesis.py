"""A parenthesis is closed that was never opened.

delete
  - n = (m + 1);
  + n = m + 1);
insert
  - if (n);
  + if (n));
"""

from ..module import Module
from ..rules import deleting, rewriting


class StrayParenthesis(Module):
    name = "stray_parenthesis"
    unlikely_in_projects = ("delete",)
    delete = deleting("( @(", "=|ARITHMETIC|LOGIC|return @(")
    insert = rewriting(
        {"@) ;": "$)", "HEADER_END": "$)", "@NAME|NUMBER|] ARITHMETIC|STATEMENT_END": "$)"}
    )
