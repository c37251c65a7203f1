"""A slip in a function's head: `f(int a; int b)`, `int main {`.

delete
  - int main() {}
  + int main {}
replace
  - int f(int n, int m) { return n + m; }
  + int f(int n; int m) { return n + m; }
"""

from ..module import Module
from ..rules import deleting, rewriting


class ParameterList(Module):
    name = "parameter_list"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting(
        "FUNCTION @( @) {",  # readHand() {
        "PARAMETER @, TYPE",  # value, unsigned
    )
    replace = rewriting({"PARAMETER|] @, TYPE": ";"})
