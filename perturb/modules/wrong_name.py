"""A variable is called what it might have been called: `arr` for `a`, `n` for `num`.

replace
  - a[0]++;
  + arr[0]++;
"""

from random import Random

from ..module import Module
from ..rules import rewriting

_FOR_ARRAYS = ("a", "b", "A", "arr", "array", "s", "str", "mat", "list")
_FOR_OTHERS = (
    "n",
    "n",
    "m",
    "i",
    "j",
    "k",
    "l",
    "x",
    "c",
    "t",
    "num",
    "len",
    "sum",
    "count",
    "temp",
)


def _clipped(name: str, rng: Random) -> str:
    stem = name.rstrip("0123456789")
    return rng.choice((name[0], name[:3], stem + "1", stem + "2", stem, name + "s"))


class WrongName(Module):
    name = "wrong_name"
    unlikely_in_projects = ("replace",)
    replace = rewriting({"ARRAY": _FOR_ARRAYS, "SCALAR": _FOR_OTHERS, "VARIABLE": _clipped})
