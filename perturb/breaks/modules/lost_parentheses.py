"""An expression loses parentheses that the compiler asks for.

while ((job = next()))          ->      while (job = next())
a || (b && c)                   ->      a || b && c
(flags & DUPLEX) != 0           ->      flags & DUPLEX != 0
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled

_LOOSER = frozenset(("||", "?", ",", "="))
# Each pattern of parentheses, with the operator that must be the loosest inside them.
_FORMS = {
    "if|while ( @PARENTHESES )": "=",
    "LOGIC @PARENTHESES )|;|LOGIC": "&&",
    "(|return @PARENTHESES LOGIC": "&&",
    "(|LOGIC|return @PARENTHESES ==|!=": "&",
}


class LostParentheses(LocalModule):
    name = "lost_parentheses"
    family = "warning"
    warning = "parentheses"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        sites = ((site, operator) for form, operator in _FORMS.items() for site in code.find(form))
        for site, operator in shuffled(sites, rng):
            inner = site[1:-1]
            outermost = [code.text(at) for at in code.cursor.outermost(inner)]
            if operator not in outermost or not (_LOOSER - {operator}).isdisjoint(outermost):
                continue
            beside = (code.text(site.start - 1), code.text(site.stop))
            if operator == "&&" and ("||" not in beside or "&&" in beside):
                continue
            if operator == "&" and (outermost[0] == "&" or "&&" in outermost):
                continue
            is_apart = code.source.code[code.source.extent(site)[0] - 1] in " (\t"
            if is_apart:
                yield Slip(Edit(*code.source.extent(site), code.source.written(inner)))
