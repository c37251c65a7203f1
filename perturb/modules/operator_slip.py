"""An operator is struck once too often, too seldom or not at all: `i+`, `n %% 2`."""

from ..module import Module
from ..rules import deleting, rewriting


class OperatorSlip(Module):
    name = "operator_slip"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting("NAME|)|] @ARITHMETIC|COMPARISON|LOGIC|= NAME|NUMBER")
    replace = rewriting(
        {
            "NAME @++ )|;": ("+", "=++", "+++"),
            "NUMBER|) @+": "++",
            "%": "%%",
            "NUMBER @FOR_SEMICOLON NAME ++": "+",
            "@/ NAME|NUMBER|(": "\\",
        }
    )
