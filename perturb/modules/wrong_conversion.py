"""A value of a type that does not convert: `s[i] == "a"`, `string n = 0;`.

replace
  - c = 'a';
  + c = "a";
"""

from ..module import Module
from ..rules import rewriting


class WrongConversion(Module):
    name = "wrong_conversion"
    languages = ("cpp",)
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "=|==|!= @CHARACTER": lambda text, rng: f'"{text[1:-1]}"',
            "=|==|!= @STRING": lambda text, rng: f"'{text[1:-1]}'",
            "@string NAME": ("int", "char"),
            "@int|char DECLARED": "string",
        }
    )
