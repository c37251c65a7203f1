"""A word from another language: `true`, `bool`, `and`, `int &n`."""

from ..module import Module
from ..rules import rewriting


class ForeignWord(Module):
    name = "foreign_word"
    languages = ("c",)
    unlikely_in_projects = ("insert", "replace")
    insert = rewriting({"TYPE @PARAMETER ,|)": "&$"})
    replace = rewriting(
        {
            "while ( @1 )": "true",
            "return|= @1 ;": "true",
            "return @0 ; }|else": "false",
            "@int FUNCTION": "bool",
            "&&": "and",
            "||": "or",
            "else if": "elif",
        }
    )
