"""A stray key, the rest of a comment, or a note that is not marked as one."""

from ..module import Module
from ..rules import rewriting

_KEYS = ("$`", "$\\ n", "$#", "$'", "$.", "$/", "$*/", "$ */", "$]", "$)", "$s", "$1")
_NOTES = ("$ /check this", "$ print the result", "$ read input", "$ end of loop", "$ / done")


class StrayText(Module):
    name = "stray_text"
    insert = rewriting({"STATEMENT_END|DECLARATION_END|{|}": _KEYS + _NOTES})
