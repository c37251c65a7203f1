"""One kind of bracket for another, or a subscript left open: `a(i)`, `a[i)`.

delete
  - n = a[i];
  + n = a[i;
replace
  - n = a[i];
  + n = a(i);
"""

from collections.abc import Callable
from random import Random

from ..module import Module
from ..rules import deleting, rewriting


def _paired(brackets: tuple[str, ...]) -> Callable[[str, Random], str]:
    return lambda text, rng: text[1:-1].join(rng.choice(brackets))


class WrongBracket(Module):
    name = "wrong_bracket"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting("]")
    replace = rewriting(
        {
            "[ NAME|NUMBER ]": _paired(("()", "()", "{}")),  # best[capacity]
            "CALL @( @NAME|STRING @)": _paired(("[]", "{}")),  # printf("a")
            "]": (")", "}", "["),
            ")": ("]", "}", "0"),
            "}": (")", "]"),
            "(": ("{", "[", "9"),
        }
    )
