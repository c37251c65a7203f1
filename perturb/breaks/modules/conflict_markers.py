"""A merge's conflict is committed. The change renamed a local, and the other side has the old name.

total += page_count;        ->      <<<<<<< HEAD
                                    total += page_num;
                                    =======
                                    total += page_count;
                                    >>>>>>> origin/main
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit, apply_edits
from ..changes.editing import line_end, line_start
from ..local import Bodies, Slip
from ..order import shuffled
from .renamed_local import RenamedLocal

_BRANCHES = ("origin/main", "origin/master", "upstream/main", "develop", "main")


class ConflictMarkers(RenamedLocal):
    name = "conflict_markers"
    expects = "conflict marker"

    def may_stay(self, code: Bodies, at: int) -> bool:
        """In a statement that is one whole line."""
        spans = (
            one.span for one in code.statements if one.node.form == "simple" and at in one.span
        )
        return any(
            code.layout.is_on_one_line(one) and code.text(one.start - 1) != ":" for one in spans
        )

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        text = code.source.code
        for rename in super().slips(code, rng):
            at = rename.edits[0].start
            start, end = line_start(text, at), line_end(text, at) - 1
            stale = apply_edits(text[:end], rename.edits)[start:]
            ours, theirs = shuffled([text[start:end], stale], rng)
            merged = f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> {rng.choice(_BRANCHES)}"
            yield Slip(Edit(start, end, merged), before=rename.before)
