"""An operator is struck once too often, too seldom or not at all: `i+`, `n %% 2`.

delete
  - n = m + i;
  + n = m i;
replace
  - n = m % 2;
  + n = m %% 2;
"""

from ..module import Module
from ..rules import deleting, rewriting


class OperatorSlip(Module):
    name = "operator_slip"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting("NAME|)|] @ARITHMETIC|COMPARISON|LOGIC|= NAME|NUMBER")
    replace = rewriting(
        {
            "NAME @++ )|;": ("+", "=++", "+++"),  # for(i=0;i<m;i++)
            "NUMBER|) @+": "++",
            "%": "%%",
            "NUMBER @FOR_SEMICOLON NAME ++": "+",  # 10; frame++
            "@/ NAME|NUMBER|(": "\\",
        }
    )
