"""A slip in a function's head: `f(int a; int b)`, `int main {`, a parameter lost."""

from ..module import Module
from ..rules import deleting, rewriting


class ParameterList(Module):
    name = "parameter_list"
    delete = deleting(
        "PARAMETER @, @TYPE @PARAMETER )",
        "FUNCTION @( @) {",
        "FUNCTION ( @TYPE @PARAMETER ) {",
        "PARAMETER @, TYPE",
    )
    replace = rewriting({"PARAMETER|] @, TYPE": ";"})
