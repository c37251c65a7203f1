"""Functions, classes, lambdas and typed variables, found by token rules.

The rules need no macro expanded and no header read, so they work on contest programs and on a
project's files alike, in C as in C++. They guess; whoever acts on a guess asks the compiler.
"""

from .aliases import Alias, find_aliases
from .definitions import Definitions, Function, Lambda, Record
from .reader import Reader
from .variables import Variable, find_variables

__all__ = [
    "Alias",
    "Definitions",
    "Function",
    "Lambda",
    "Reader",
    "Record",
    "Variable",
    "find_aliases",
    "find_variables",
]
