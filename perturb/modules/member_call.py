"""A method is not called, or is called on what has none: `v.size`, `n.size()`."""

from ..module import Module
from ..rules import deleting, rewriting


class MemberCall(Module):
    name = "member_call"
    languages = ("cpp",)
    unlikely_in_projects = ("insert", "replace")
    delete = deleting(".|-> NAME @( @)")
    insert = rewriting(
        {". @first|second": "$()", "COMPARISON|= @SCALAR ;|)": ("$.size()", "$.length()")}
    )
    replace = rewriting(
        {"VARIABLE . size|length ( )": lambda text, rng: f"len({text.partition('.')[0]})"}
    )
