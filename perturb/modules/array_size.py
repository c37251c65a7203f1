"""An array's size is left out, or is not known where it stands: `int a[];`.

delete
  - int b[5];
  + int b[];
insert
  - int b[n];
  + int b[n]={0};
"""

from ..module import Module
from ..rules import deleting, rewriting


class ArraySize(Module):
    name = "array_size"
    unlikely_in_projects = ("delete", "insert")
    delete = deleting(
        "DECLARED [ @NUMBER|NAME ] ,|;|[",  # board[30][30]
        "DECLARED|PARAMETER @[ @NUMBER|NAME @] ,|;|)",  # haystack[2001],
        "PARAMETER [ ] [ @NUMBER|NAME ]",  # t[][100]
        "PARAMETER [ NUMBER|NAME ] [ @NUMBER|NAME ]",  # g[9][9]
    )
    insert = rewriting(
        {
            "PARAMETER @[ ]": ("$n", "$n", "$size", "$i"),  # argv[]
            "DECLARED [ SCALAR @] ,|;": ("$={0}", "$ = {0}"),  # b[n];
        }
    )
