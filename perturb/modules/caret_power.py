"""`^` is used for a power: `r^2`.

replace
  - r = r * r;
  + r = r^2;
"""

from random import Random

from ..module import Module
from ..rules import rewriting


def _as_power(text: str, rng: Random) -> str:
    base, other = (part.strip() for part in text.split("*", 1))
    return f"{base}^2" if base == other else text


def _without_pow(text: str, rng: Random) -> str:
    return "^".join(part.strip() for part in text[text.index("(") + 1 : -1].split(","))


class CaretPower(Module):
    name = "caret_power"
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "REAL * REAL": _as_power,  # radius * radius
            "pow ( NAME|NUMBER , NAME|NUMBER )": _without_pow,  # pow(2, 3)
            "REAL @*": "^",
            "REAL ) @*": "^",  # (1 + x) * 2
            "@* REAL": "^",
        }
    )
