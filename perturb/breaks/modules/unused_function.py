"""A static function stays behind under its old name, as when both sides of a merge added it.

static int job_length(job *one) {...}   ->      static int job_length(job *one) {...}

                                                static int job_len(job *one) {...}
"""

from collections.abc import Iterator
from random import Random

from ... import names
from ..local import Bodies, LocalModule, Slip
from ..local.inventing import other_name
from ..order import shuffled

_MOST_LINES = 20


class UnusedFunction(LocalModule):
    name = "unused_function"
    family = "unused"
    warning = "unused-function"
    stage = "generate"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        source = code.source
        for one in shuffled(code.functions, rng):
            whole = range(one.head.start, one.body.stop)
            is_plain = code.texts(one.specifiers) in (["static"], ["static", "const"])
            if not is_plain or one.owner or not code.has_own_lines(whole):
                continue
            start, end = source.extent(whole)
            written = source.code[start:end]
            is_short = written.count("\n") < _MOST_LINES and written.count(one.name) == 1
            if not is_short or "\n#" in written or not source.may_edit(start, end):
                continue
            if not code.layout.is_on_one_line(one.parameters):
                continue  # Its later lines would be aligned for the other name.
            if code.follows_comment(whole.start) or not source.code.startswith("\n\n", end):
                continue  # The copy would stand out, with no comment or no gap.
            other = other_name(code, one.name, names.for_function, rng)
            if other and len(names.words_of(other)) == len(names.words_of(one.name)):
                yield Slip(code.function_after(one, written.replace(one.name, other)))
