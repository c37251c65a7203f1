"""An operator gets a container for its element, or its size: `i < v`, `cout << v`."""

from ..module import Module
from ..rules import deleting, rewriting


class MismatchedOperands(Module):
    name = "mismatched_operands"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "insert")
    delete = deleting(
        "VARIABLE @. @size|length @( @)",
        "VARIABLE @[ @NAME @] COMPARISON|ARITHMETIC|=",
        "<<|>>|COMPARISON VARIABLE @[ @NAME @]",
        "@. @first|second",
    )
    insert = rewriting({"cin >> @VARIABLE ;": ("$ >> endl", "$ << endl")})
