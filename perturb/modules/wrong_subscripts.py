"""A variable has a subscript too few or too many.

delete
  - g[i][n] = 0;
  + g[i] = 0;
insert
  - n = 0;
  + n[i] = 0;
"""

from ..module import Module
from ..rules import deleting, rewriting


class WrongSubscripts(Module):
    name = "wrong_subscripts"
    unlikely_in_projects = ("delete", "insert")
    delete = deleting(
        "VARIABLE @[ @NAME|NUMBER @] =|ARITHMETIC|[",  # board[nr][nc]
        "ARITHMETIC VARIABLE @[ @NAME|NUMBER @]",  # * rate[band]
        "] @[ @NAME|NUMBER @] =|ARITHMETIC",  # dist[u][v] = w
    )
    insert = rewriting(
        {
            "@SCALAR =|,|)|;|ARITHMETIC": ("$[i]", "$[i]", "$[0]"),
            "ARRAY [ NAME @] =|)|;|COMPARISON": ("$[j]", "$[0]"),  # arr[mid] < key
        }
    )
