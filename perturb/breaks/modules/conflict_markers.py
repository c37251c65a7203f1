"""A merge's conflict is committed. The wrong side uses a name that the project no longer has.

total += job->page_count;       ->      <<<<<<< HEAD
                                        total += job->page_num;
                                        =======
                                        total += job->page_count;
                                        >>>>>>> origin/main
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ... import names
from ..local import Bodies, LocalModule, Slip
from ..local.inventing import other_name
from ..order import shuffled

_BRANCHES = ("origin/main", "origin/master", "upstream/main", "develop", "main")


class ConflictMarkers(LocalModule):
    name = "conflict_markers"
    expects = "conflict marker"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        text = code.source.code
        for one in shuffled(code.statements, rng):
            if (
                one.node.form != "simple"
                or one.node.children
                or code.text(one.node.start - 1) == ":"
            ):
                continue
            start, end = code.line_start(one.node.start), code.source.extent(one.span)[1]
            used = (
                at
                for at in one.span
                if code.cursor.is_name(at) and at not in code.layout.variable_at
                if code.text(at + 1) != "("  # The other side would have brought its function along.
            )
            for at in shuffled(used, rng):
                other = other_name(code, code.text(at), names.for_variable, rng)
                if other and (meant := code.meanings(at)):
                    token = code.source.tokens[at]
                    sides = [
                        text[start:end],
                        text[start : token.start] + other + text[token.end : end],
                    ]
                    ours, theirs = shuffled(sides, rng)
                    merged = (
                        f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> {rng.choice(_BRANCHES)}"
                    )
                    yield Slip(Edit(start, end, merged), evidence=meant)
                    break
