"""A word from another language: `true`, `bool`, `and`, `int &n`.

insert
  - int f(int n, int m) { return n + m; }
  + int f(int n, int &m) { return n + m; }
replace
  - while (1);
  + while (true);
"""

from ..module import Module
from ..rules import rewriting


class ForeignWord(Module):
    name = "foreign_word"
    languages = ("c",)
    unlikely_in_projects = ("insert", "replace")
    insert = rewriting({"TYPE @PARAMETER ,|)": "&$"})
    replace = rewriting(
        {
            "while ( @1 )": "true",  # while (1)
            "return|= @1 ;": "true",  # result = 1;
            "return @0 ; }|else": "false",  # return 0; }
            "@int FUNCTION": "bool",
            "&&": "and",
            "||": "or",
            "else if": "elif",
        }
    )
