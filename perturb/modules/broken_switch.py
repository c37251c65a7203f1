"""A label goes astray: `goto` to no label, or a `switch` on a string or a real number.

delete
  - switch (n) { case 1: n++; }
  + switch (n) { 1: n++; }
replace
  - goto out; out: n++;
  + goto done; out: n++;
"""

from random import Random

from ..module import Module
from ..rules import deleting, rewriting


def _other_label(label: str, rng: Random) -> str:
    usual = ("out", "done", "error", "fail", "cleanup")
    return rng.choice([one for one in usual if one != label]) if label in usual else label + "1"


class BrokenSwitch(Module):
    name = "broken_switch"
    unlikely_in_projects = ("delete", "replace")

    delete = deleting(
        "@case NUMBER|CHARACTER|NAME :",  # case NORTH:
        "goto NAME @;",  # goto reject;
    )
    replace = rewriting(
        {
            "goto @NAME": _other_label,
            "@switch (": "if",
            "@if ( A_STRING|REAL ==": "switch",  # if (disc == 0)
            "case @CHARACTER": lambda text, rng: f'"{text[1:-1]}"',
            "} @while PARENTHESES ;": "until",  # } while (num >= 10);
        }
    )
