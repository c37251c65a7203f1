"""A label goes astray: `goto` to no label, or a `switch` on a string or a real number."""

from ..module import Module
from ..rules import deleting, rewriting


class BrokenSwitch(Module):
    name = "broken_switch"

    delete = deleting("@case NUMBER|CHARACTER|NAME :", "goto NAME @;")
    replace = rewriting(
        {
            "goto @NAME": lambda label, rng: label + "1",
            "@switch (": "if",
            "@if ( A_STRING|A_REAL ==": "switch",
            "case @CHARACTER": lambda text, rng: f'"{text[1:-1]}"',
            "} @while PARENTHESES ;": "until",
        }
    )
