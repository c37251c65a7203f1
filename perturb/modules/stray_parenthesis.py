"""A parenthesis is closed that was never opened."""

from ..module import Module
from ..rules import deleting, rewriting


class StrayParenthesis(Module):
    name = "stray_parenthesis"
    unlikely_in_projects = ("delete",)
    delete = deleting("( @(", "=|ARITHMETIC|LOGIC|return @(")
    insert = rewriting(
        {"@) ;": "$)", "HEADER_END": "$)", "@NAME|NUMBER|] ARITHMETIC|STATEMENT_END": "$)"}
    )
