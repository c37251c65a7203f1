"""An unsigned value is checked against zero, as if it could be negative.

if (index >= count)         ->      if (index < 0 || index >= count)
"""

from collections.abc import Iterator
from random import Random

from ... import changes
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled


class NeedlessSignCheck(LocalModule):
    name = "needless_sign_check"
    family = "range"
    warning = "type-limits"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for site in shuffled(code.find("if ( @OPERAND >|>="), rng):
            found = code.type_of(site)
            if not (found and found.is_unsigned and code.is_pure(site)) or found.is_const:
                continue
            if _is_counter(code, site[-1]):
                continue
            rest = range(site.stop + 1, code.cursor.partners[site.start - 1])
            is_simple = {"&&", "||", "?"}.isdisjoint(code.texts(rest))
            # Only a guard against a bad index or size has a reason to look at the sign.
            after = code.cursor.partners[site.start - 1] + 1
            is_guard = {"return", "goto", "throw", "break"} & {
                code.text(after),
                code.text(after + 1),
            }
            if (
                is_guard
                and is_simple
                and code.texts(rest) != ["0"]
                and code.layout.is_on_one_line(rest)
            ):
                text = code.layout.style.respace("{} < 0 || ").format(code.source.written(site))
                edit = changes.prepend(code.source, site.start, text)
                yield Slip(edit, evidence=code.meanings(site[-1]))


def _is_counter(code: Bodies, at: int) -> bool:
    """Nobody fears that what only counts up is negative."""
    uses = code.layout.within(code.inside[at].body, code.text(at))
    return any("++" in (code.text(one - 1), code.text(one + 1)) for one in uses)
