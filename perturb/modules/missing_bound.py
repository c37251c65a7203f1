"""An array parameter or a table lacks an inner size: `int grid[][]`.

delete
  - int g[8][100]; void f(int t[][100]);
  + int g[8][100]; void f(int t[][]);
replace
  - g[n][m] = 1;
  + g[n, m] = 1;
"""

from ..module import Module
from ..rules import deleting, rewriting


class MissingBound(Module):
    name = "missing_bound"
    unlikely_in_projects = ("delete", "replace")

    delete = deleting(
        "NEW_VARIABLE SUBSCRIPT [ @NAME|NUMBER ]",  # board[30][30]
        "NEW_VARIABLE SUBSCRIPT SUBSCRIPT [ @NAME|NUMBER ]",  # dp[9][9][2]
    )
    replace = rewriting(
        {
            "NEW_VARIABLE [ @a:EXPRESSION ] [ @b:EXPRESSION ]": "{a}, {b}",  # board[30][30]
            "ARRAY|A_VECTOR [ @a:EXPRESSION ] [ @b:EXPRESSION ]": "{a}, {b}",  # board[nr][nc]
        }
    )
