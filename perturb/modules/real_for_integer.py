"""A real number where only an integer will do: `pow(2, n) % m`, `int a[1e5]`, `1e9` in braces."""

import re
from random import Random

from ..module import Module
from ..rules import deleting, rewriting


def _scientific(number: str, rng: Random) -> str:
    match = re.fullmatch(r"([1-9])(0{3,})([1-9]\d?)?", number)
    if not match:
        return number
    return f"{match[1]}e{len(number) - 1}" + (f"+{match[3]}" if match[3] else "")


class RealForInteger(Module):
    name = "real_for_integer"
    unlikely_in_projects = ("delete", "insert", "replace")
    delete = deleting("@( @WHOLE_TYPE @) pow|sqrt|ceil|floor|log2|round PARENTHESES %|]|^|&")
    insert = rewriting(
        {"NEW_VARIABLE [ @NUMBER ]": _scientific, "NEW_VARIABLE = { @NUMBER": _scientific}
    )
    replace = rewriting(
        {
            "@( @1|1LL|1ll @<< @n:OPERAND @) %|&|^": "pow(2, {n})",
            "@x:VARIABLE @* @x:VARIABLE )|% %|NAME|NUMBER": "pow({x}, 2)",
            "int|long @n:NEW_VARIABLE = x:1e9|1e5|1e6 + @y:NUMBER ;": "{n}{{x} + {y}}",
            "const @WHOLE_TYPE NEW_VARIABLE = NUMBER": "double",
        }
    )
