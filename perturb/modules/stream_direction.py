"""`<<` for `>>`, the reverse, or a comma for either.

delete
  - cout << n;
  + cout n;
replace
  - cin >> n;
  + cin << n;
"""

from ..module import Module
from ..rules import deleting, rewriting


class StreamDirection(Module):
    name = "stream_direction"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "replace")
    delete = deleting("cin|cout @<<|>>", "@<< endl|STRING")
    replace = rewriting(
        {
            "cin @>>": "<<",
            "cout @<<": ">>",
            "@>> VARIABLE": ("<<", ">"),
            "@<< endl|STRING|CHARACTER": (">>", "<", ",", "+"),
            "cin": "cout",
            "cout": "cin",
        }
    )
