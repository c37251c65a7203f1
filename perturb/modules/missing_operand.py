"""An operator has nothing to work on: `i < ;`, `for (= 0;`, `n - ;`.

delete
  - for (; i < n;);
  + for (; i <;);
insert
  - n = m;
  + n = m-;
"""

from ..module import Module
from ..rules import deleting, rewriting


class MissingOperand(Module):
    name = "missing_operand"
    unlikely_in_projects = ("delete", "insert")
    delete = deleting(
        "COMPARISON|ARITHMETIC|= @NAME|NUMBER ;|)|LOGIC",  # 4 == 0 && year
        "for ( @NAME =",  # for(i=0;i<m;i++)
        "(|,|=|COMPARISON @ARRAY [",  # limb[--used]
        "return @NAME|NUMBER @; }",  # return big; }
        "FOR_SEMICOLON @NAME ++|COMPARISON",  # c <= courses
        "LOGIC|( @SCALAR COMPARISON",  # 0 || digit > 9
    )
    insert = rewriting(
        {
            "@NAME|NUMBER|] STATEMENT_END|FOR_SEMICOLON": ("$-", "$+", "$*"),
            "if ( NAME COMPARISON @NAME|NUMBER )": ("$&&", "$ &&", "$||"),  # if (disc == 0)
        }
    )
