"""A slip in a function's head: `f(int a; int b)`, `int main {`."""

from ..module import Module
from ..rules import deleting, rewriting


class ParameterList(Module):
    name = "parameter_list"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting(
        "FUNCTION @( @) {",
        "PARAMETER @, TYPE",
    )
    replace = rewriting({"PARAMETER|] @, TYPE": ";"})
