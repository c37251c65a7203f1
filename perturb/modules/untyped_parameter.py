"""A parameter has no type: `int max(a[], int n)`.

delete
  - int f(int n, int m) { return n + m; }
  + int f(int n, m) { return n + m; }
"""

from ..module import Module
from ..rules import deleting


class UntypedParameter(Module):
    name = "untyped_parameter"
    unlikely_in_projects = ("delete",)
    delete = deleting("(|, @TYPE PARAMETER")
