"""A parameter has no type: `int max(a[], int n)`."""

from ..module import Module
from ..rules import deleting


class UntypedParameter(Module):
    name = "untyped_parameter"
    unlikely_in_projects = ("delete",)
    delete = deleting("(|, @TYPE PARAMETER")
