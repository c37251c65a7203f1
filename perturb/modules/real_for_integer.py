"""A real number where only an integer will do: `pow(2, n) % m`, `int a[1e5]`, `1e9` in braces.

delete
  - double pow(int, int); int k = (int)pow(2, 3) % 5;
  + double pow(int, int); int k = pow(2, 3) % 5;
insert
  - int b[1000];
  + int b[1e3];
replace
  - const int k = 7; n %= k;
  + const double k = 7; n %= k;
"""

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
    delete = deleting(
        # (int)pow(2, 3) % 5
        "@( @WHOLE_TYPE @) pow|sqrt|ceil|floor|log2|round PARENTHESES %|]|^|&",
    )
    insert = rewriting(
        {
            "NEW_VARIABLE [ @NUMBER ]": _scientific,  # haystack[2001]
            "NEW_VARIABLE = { @NUMBER": _scientific,  # total = {0
        }
    )
    replace = rewriting(
        {
            "@( @1|1LL|1ll @<< @n:OPERAND @) %|&|^": "pow(2, {n})",  # (1 << k) % m
            "@x:VARIABLE @* @x:VARIABLE )|% %|NAME|NUMBER": "pow({x}, 2)",  # base * base % MOD
            # int mod = 1e9 + 7;
            "int|long @n:NEW_VARIABLE = x:1e9|1e5|1e6 + @y:NUMBER ;": "{n}{{x} + {y}}",
            "const @WHOLE_TYPE NEW_VARIABLE = NUMBER": "double",  # const int k = 1
        }
    )
