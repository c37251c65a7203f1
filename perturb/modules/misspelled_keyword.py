"""A slip in a keyword or a type: `whlie`, `flaot`.

replace
  - float f;
  + flaot f;
"""

from ..module import Module
from ..rules import rewriting
from ..spelling import slip


class MisspelledKeyword(Module):
    name = "misspelled_keyword"
    replace = rewriting(
        {"TYPE": slip, "else|for|while|return|break|continue|sizeof|struct|switch|case": slip}
    )
