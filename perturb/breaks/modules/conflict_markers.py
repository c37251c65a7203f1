"""A merge's conflict is committed. One side renamed a local, and the other added a line with it.

size = count(job);          ->      <<<<<<< HEAD
total += size;                      size = count(job);
                                    =======
                                    len = count(job);
                                    total += len;
                                    >>>>>>> origin/main
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit, apply_edits
from ..changes.editing import line_end, line_start
from ..local import Bodies, Slip
from .renamed_local import RenamedLocal

_BRANCHES = ("origin/main", "origin/master", "upstream/main", "develop", "main")


class ConflictMarkers(RenamedLocal):
    name = "conflict_markers"
    family = "syntax"
    expects = "conflict marker"

    def may_stay(self, code: Bodies, at: int) -> bool:
        """In a statement of one line, just below another that has the name."""
        lines = {
            code.source.tokens[one.node.start].line: one.span
            for one in code.statements
            if one.function == code.inside[at] and one.node.form == "simple"
            if code.layout.is_on_one_line(one.span) and code.text(one.node.start - 1) != ":"
        }
        line = code.source.tokens[at].line
        return line in lines and code.text(at) in code.texts(lines.get(line - 1, range(0)))

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        text = code.source.code
        for rename in super().slips(code, rng):
            added = line_start(text, rename.edits[0].start)
            start, end = line_start(text, added - 1), line_end(text, added)
            above = [one for one in rename.before if start <= one.start < added]
            theirs = apply_edits(text[:end], [*above, *rename.edits])[start:]
            ours, branch = text[start:added], rng.choice(_BRANCHES)
            merged = f"<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> {branch}\n"
            if rest := [one for one in rename.before if one not in above]:
                yield Slip(Edit(start, end, merged), before=rest)
