"""A name in the wrong case: `N` for `n`, `eof`, `If`.

replace
  - n++;
  + N++;
"""

from ..module import Module
from ..rules import rewriting
from ..spelling import other_case


class WrongCase(Module):
    name = "wrong_case"
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "VARIABLE": other_case,
            "@NAME ;|)|,|]": other_case,
            "NAME|if|else|for|while|int": other_case,
        }
    )
