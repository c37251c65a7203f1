"""Text or an escape stands outside quotes: `c == A`, `"%d"\\n`, or `''` for a space.

replace
  - c = 'A';
  + c = A;
"""

from random import Random

from ..module import Module
from ..rules import rewriting


def _bare(text: str, rng: Random) -> str:
    return text[1:-1] if text[1:-1].strip() else "''"


def _escape_outside(text: str, rng: Random) -> str:
    if text.endswith('\\n"') and len(text) > 4:
        return text[:-3] + '"\\n'
    return _bare(text, rng) if "\\" in text else text + "\\n"


class MissingQuotes(Module):
    name = "missing_quotes"
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "CHARACTER": _bare,
            "@STRING )": _bare,
            "STRING": _escape_outside,
            "printf ( @STRING": _escape_outside,  # printf("a")
        }
    )
