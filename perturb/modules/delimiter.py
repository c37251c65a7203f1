"""A bracket, comma or semicolon is dropped, doubled or mistaken for its like.

delete
  - n = a[0];
  + n = a[0;
insert
  - n = a[0];
  + n = a[0]];
replace
  - sum(a, n);
  + sum(a, n;)
"""

from ..module import Module
from ..rules import deleting, rewriting

_DELIMITER = "(|)|{|}|[|]|,|;"


class Delimiter(Module):
    name = "delimiter"
    unlikely_in_projects = ("delete", "insert", "replace")
    delete = deleting(_DELIMITER)
    insert = rewriting({_DELIMITER: lambda text, rng: text * 2})
    replace = rewriting({";": (",", "."), ",": (";", "."), ".": (",", ";"), ") ;": ";)"})
