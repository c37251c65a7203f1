"""A condition has no parentheses round the whole: `if (a) && (b)`, `if n == 0`.

delete
  - if (n);
  + if n);
replace
  - if (n && m);
  + if (n) && (m);
"""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import deleting


class BareCondition(Module):
    name = "bare_condition"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting("if|while|for @(")

    def replace(self, rng: Random) -> Change | None:
        source, layout = self.source, self.layout
        headers = source.keep_editable(filter(layout.is_on_one_line, layout.headers("if", "while")))
        if not headers:
            return None
        joined = [
            (one, at)
            for one in headers
            for at in layout.cursor.outermost(one[1:-1])
            if at in layout.matching("LOGIC")
        ]
        header, at = (
            rng.choice(joined) if joined and rng.random() < 0.7 else (rng.choice(headers), 0)
        )
        if len(header) < 3:
            return None
        if not at or source.text(header[1]) == "(":
            return changes.replace(source, header, source.written(header[1:-1]))
        between = source.code[source.tokens[at - 1].end : source.tokens[at + 1].start]
        return Change(source.tokens[at - 1].end, source.tokens[at + 1].start, f"){between}(")
