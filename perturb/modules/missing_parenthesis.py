"""A parenthesis is never closed.

delete
  - sum(a, (n));
  + sum(a, (n);
insert
  - if (n);
  + if ((n);
"""

from ..module import Module
from ..rules import deleting, rewriting


class MissingParenthesis(Module):
    name = "missing_parenthesis"
    unlikely_in_projects = ("insert",)
    delete = deleting(")", "HEADER_END", "@) )", "@) ;|LOGIC|HEADER_END")
    insert = rewriting(
        {
            "if|while|=|LOGIC @(": "$(",
            "=|LOGIC|return @NAME ARITHMETIC|COMPARISON": "($",  # 0 || digit > 9
        }
    )
