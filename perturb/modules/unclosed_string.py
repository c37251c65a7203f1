"""A quotation mark is missing, or there is one too many.

insert
  - printf("%d", n);
  + printf("%d", n");
replace
  - puts("a");
  + puts("a);
"""

from random import Random

from ..module import Module
from ..rules import rewriting


def _unclosed(text: str, rng: Random) -> str:
    return rng.choice(
        (text[:-1], text[:-1], text[:-1], text[1:], text[:-1] + ("'" if text[-1] == '"' else '"'))
    )


class UnclosedString(Module):
    name = "unclosed_string"
    unlikely_in_projects = ("insert", "replace")
    insert = rewriting({", VARIABLE @) ;": '"$'})
    replace = rewriting({"STRING": _unclosed, "STRING|CHARACTER": _unclosed})
