"""`auto` has nothing to deduce from, or a binding has too many names."""

from ..module import Module
from ..rules import rewriting


class WrongDeduction(Module):
    name = "wrong_deduction"
    languages = ("cpp",)
    unlikely_in_projects = ("insert", "replace")
    replace = rewriting(
        {";|{ @int NEW_VARIABLE ;|,": "auto", "@int NEW_VARIABLE = 0 , NAME = NAME . size": "auto"}
    )
    insert = rewriting({"auto|& [ NAME , @last:NAME ] =|:": "{last}, w"})
