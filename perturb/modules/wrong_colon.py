"""The colon of `case` or `?:` is lost or mistyped.

replace
  - n = m ? 1 : 2;
  + n = m ? 1 ; 2;
"""

from ..module import Module
from ..rules import rewriting


class WrongColon(Module):
    name = "wrong_colon"
    unlikely_in_projects = ("replace",)
    replace = rewriting({":": (";", ";", "", "?"), "?": ("", ":")})
