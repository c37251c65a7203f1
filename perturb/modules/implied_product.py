"""A product is written as in mathematics: `2a`, `(a + b)(a - b)`.

replace
  - n = 2 * m;
  + n = 2m;
"""

from random import Random

from ..module import Module
from ..rules import rewriting


def _side_by_side(text: str, rng: Random) -> str:
    return "".join(part.strip() for part in text.split("*"))


class ImpliedProduct(Module):
    name = "implied_product"
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "NUMBER * NAME": _side_by_side,  # 2 * GRAVITY
            "NUMBER|) * (": _side_by_side,  # (m) * (i)
            "VARIABLE * (": _side_by_side,  # tall*(i-from)
            ") * NAME|NUMBER": _side_by_side,  # (1 + x) * 2
            "VARIABLE * VARIABLE": _side_by_side,  # radius * radius
        }
    )
