"""A helper that is never written is called: `computeGcd` for `gcd`, `Solution::solve()`."""

from random import Random

from ..module import Module
from ..rules import rewriting

_OF_LIBRARY = {
    "max": "maximum", "min": "minimum", "abs": "absolute", "pow": "power", "sort": "sortArray",
    "swap": "swapValues", "reverse": "reverseString", "sqrt": "squareRoot",
    "strlen": "stringLength", "to_string": "toString", "stoi": "parseInt", "__gcd": "computeGcd",
}  # fmt: skip


def _grander(name: str, rng: Random) -> str:
    verb = rng.choice(("get", "compute", "calc", "find", "do"))
    joined = f"{verb}_{name}" if "_" in name else verb + name[0].upper() + name[1:]
    return rng.choice((joined, joined, f"{name}Helper", f"{name}_util"))


class InventedHelper(Module):
    name = "invented_helper"
    insert = rewriting({";|{|)|=|<< @OWN_CALL": ("Solution::$", "solver.$", "Main::$")})
    replace = rewriting(
        {"OWN_CALL": _grander, f"@{'|'.join(_OF_LIBRARY)} (": lambda name, rng: _OF_LIBRARY[name]}
    )
