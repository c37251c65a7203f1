"""`break` is used to leave a function."""

from ..module import Module
from ..rules import rewriting


class MisplacedBreak(Module):
    name = "misplaced_break"
    replace = rewriting({"@return ;": "break", "HEADER_END|{ @return @NUMBER|NAME ;": "break"})
