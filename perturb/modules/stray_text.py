"""A stray key, the rest of a comment, or a note that is not marked as one.

insert
  - n++;
  + n++;`
"""

from random import Random

from ..changes import Made
from ..module import Module
from ..rules import rewriting

_KEYS = ("$`", "$\\ n", "$#", "$'", "$.", "$/", "$*/", "$ */", "$]", "$)", "$s", "$1")
_NOTES = ("$ /check this", "$ print the result", "$ read input", "$ end of loop", "$ / done")


class StrayText(Module):
    name = "stray_text"
    unlikely_in_projects = ("insert",)
    _key = rewriting({"STATEMENT_END|DECLARATION_END|{|}": _KEYS})
    _key_or_note = rewriting({"STATEMENT_END|DECLARATION_END|{|}": _KEYS + _NOTES})

    def insert(self, rng: Random) -> Made:
        """The notes are about an exercise, and would make no sense in a project."""
        return self._key(rng) if self.source.in_project else self._key_or_note(rng)
