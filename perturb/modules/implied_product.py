"""A product is written as in mathematics: `2a`, `(a + b)(a - b)`."""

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
            "NUMBER * NAME": _side_by_side,
            "NUMBER|) * (": _side_by_side,
            "VARIABLE * (": _side_by_side,
            ") * NAME|NUMBER": _side_by_side,
            "VARIABLE * VARIABLE": _side_by_side,
        }
    )
