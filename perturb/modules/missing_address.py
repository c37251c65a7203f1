"""An argument has no `&`. For `scanf`, only `-Werror=format` makes that an error.

delete
  - scanf("%d", &n);
  + scanf("%d", n);
"""

from ..module import Module
from ..rules import deleting


class MissingAddress(Module):
    name = "missing_address"
    delete = deleting("(|, @& NAME")
