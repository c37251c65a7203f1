"""A parameter has no type: `int max(a[], int n)`."""

from ..module import Module
from ..rules import deleting


class UntypedParameter(Module):
    name = "untyped_parameter"
    delete = deleting("(|, @TYPE PARAMETER")
