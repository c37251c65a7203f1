"""A function's body has no opening brace, or its head has one too early.

delete
  - int f(int n, int m) { return n + m; }
  + int f(int n, int m) return n + m; }
replace
  - int f(int n, int m) { return n + m; }
  + int f(int n, int m) {} return n + m; }
"""

from ..module import Module
from ..rules import deleting, rewriting


class FunctionBrace(Module):
    name = "function_brace"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting("PARAMETERS_END @{")
    replace = rewriting({"PARAMETERS_END @{": ("{}", "}", "(", "[")})
