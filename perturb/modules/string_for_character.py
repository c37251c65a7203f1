"""A string where a character is needed, or the reverse: `c - "0"`, `s.push_back("a")`.

delete
  - puts(s.c_str());
  + puts(s);
replace
  - n = s[0] == 'a';
  + n = s[0] == "a";
"""

from random import Random

from ..module import Module
from ..rules import deleting, rewriting


def _as_string(text: str, rng: Random) -> str:
    return text if '"' in text else f'"{text[1:-1]}"'


class StringForCharacter(Module):
    name = "string_for_character"
    languages = ("cpp",)
    replace = rewriting(
        {
            "COMPARISON @CHARACTER": _as_string,
            "=|-|+|return|case @CHARACTER": _as_string,
            "(|, @CHARACTER ,|)": _as_string,  # putchar('\n')
            "==|!=|printf|puts @STRING": lambda text, rng: f"'{text[1:-1]}'",
            "printf|puts|scanf ( @STRING": lambda text, rng: f"'{text[1:-1]}'",  # printf("a")
            "?|: @CHARACTER": _as_string,
            "? STRING : @STRING": lambda text, rng: f"'{text[1:-1]}'",  # ? " %d" : "%d"
            "@char NEW_VARIABLE =|;": "string",  # char sep = ','
        }
    )
    delete = deleting(
        "A_STRING @. @c_str @( @)",  # name.c_str()
    )
