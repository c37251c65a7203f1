"""Brackets with nothing in them: `sort(a[], n)`.

delete
  - n = a[i];
  + n = a[];
insert
  - sum(a, n);
  + sum(a[], n);
"""

from ..module import Module
from ..rules import deleting, rewriting


class EmptySubscript(Module):
    name = "empty_subscript"
    unlikely_in_projects = ("delete", "insert")
    delete = deleting("VARIABLE [ @NAME|NUMBER ]")
    insert = rewriting({"(|, @ARRAY ,|)": "$[]"})
