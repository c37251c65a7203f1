"""An operator has nothing to work on: `i < ;`, `for (= 0;`, `n - ;`."""

from ..module import Module
from ..rules import deleting, rewriting


class MissingOperand(Module):
    name = "missing_operand"
    unlikely_in_projects = ("delete", "insert")
    delete = deleting(
        "COMPARISON|ARITHMETIC|= @NAME|NUMBER ;|)|LOGIC",
        "for ( @NAME =",
        "(|,|=|COMPARISON @ARRAY [",
        "return @NAME|NUMBER @; }",
        "FOR_SEMICOLON @NAME ++|COMPARISON",
        "LOGIC|( @SCALAR COMPARISON",
    )
    insert = rewriting(
        {
            "@NAME|NUMBER|] STATEMENT_END|FOR_SEMICOLON": ("$-", "$+", "$*"),
            "if ( NAME COMPARISON @NAME|NUMBER )": ("$&&", "$ &&", "$||"),
        }
    )
