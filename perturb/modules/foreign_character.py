"""A character from another keyboard or a web page: a full-width `;`, a no-break space.

insert
  - n++;
  + n++;\N{NO-BREAK SPACE}
replace
  - n = m / 2;
  + n = m \N{DIVISION SIGN} 2;
"""

from ..module import Module
from ..rules import rewriting

_TYPESET = {
    "*": "\N{MULTIPLICATION SIGN}\N{DOT OPERATOR}",
    "/": "\N{DIVISION SIGN}",
    "-": "\N{MINUS SIGN}\N{EM DASH}",
    "<=": "\N{LESS-THAN OR EQUAL TO}",
    ">=": "\N{GREATER-THAN OR EQUAL TO}",
}


class ForeignCharacter(Module):
    name = "foreign_character"
    unlikely_in_projects = ("insert", "replace")

    replace = rewriting(
        {
            "STATEMENT_END|DECLARATION_END": "\N{FULLWIDTH SEMICOLON}",
            "if|for|while|CALL @(": "\N{FULLWIDTH LEFT PARENTHESIS}",
            "HEADER_END": "\N{FULLWIDTH RIGHT PARENTHESIS}",
            "NAME @, NAME": "\N{FULLWIDTH COMMA}",  # LLONG_MIN,here
            # b - sqrt(disc)
            "VARIABLE @*|/|-|<=|>= NAME|NUMBER": lambda sign, rng: rng.choice(_TYPESET[sign]),
        }
    )
    insert = rewriting({"STATEMENT_END|{": ("$\N{NO-BREAK SPACE}", "$\N{ZERO WIDTH SPACE}")})
