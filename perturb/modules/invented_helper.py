"""A helper that is never written is called: `computeGcd` for `gcd`, `Solution::solve()`.

insert
  - int twice(int k) { return 2 * k; } int four = twice(2);
  + int twice(int k) { return 2 * k; } int four = Solution::twice(2);
replace
  - swap(n, m);
  + swapValues(n, m);
"""

from collections.abc import Iterator
from random import Random

from .. import changes, names
from ..changes import Change, Made
from ..module import Module
from ..renaming import renamings
from ..rules import one_of, rewriting

_OF_LIBRARY = {
    "max": "maximum", "min": "minimum", "abs": "absolute", "pow": "power", "sort": "sortArray",
    "swap": "swapValues", "reverse": "reverseString", "sqrt": "squareRoot",
    "strlen": "stringLength", "to_string": "toString", "stoi": "parseInt", "__gcd": "computeGcd",
}  # fmt: skip


def _grander(name: str, rng: Random) -> str:
    verb = rng.choice(("get", "compute", "calc", "find", "do"))
    joined = f"{verb}_{name}" if "_" in name else verb + name[0].upper() + name[1:]
    return rng.choice((joined, joined, f"{name}Helper", f"{name}_util"))


class InventedHelper(Module):
    name = "invented_helper"
    _in_lone_program = rewriting(
        {"OWN_CALL": _grander, f"@{'|'.join(_OF_LIBRARY)} (": lambda name, rng: _OF_LIBRARY[name]}
    )

    @one_of
    def insert(self) -> Iterator[Change]:
        """A free function is called as if it were a member of a class or of a namespace."""
        source, layout = self.source, self.layout
        owners = ["Solution::", "solver.", "Main::"] * (not source.in_project)
        owners += sorted(
            {
                f"{source.text(at - 1)}::"
                for at in layout.places.get("::", ())
                if layout.cursor.is_name(at - 1)
            }
            - {"std::"}
        )
        for call in (
            layout.find(";|{|(|)|=|<<|return @OWN_CALL") if source.language == "cpp" else ()
        ):
            if not any(one.owner for one in layout.overloads[source.text(call.start)]):
                yield from (changes.prepend(source, call.start, owner) for owner in owners)

    def replace(self, rng: Random) -> Made:
        return self._in_project(rng) if self.source.in_project else self._in_lone_program(rng)

    @one_of
    def _in_project(self) -> Iterator[Change]:
        text = self.source.text
        free = (
            one
            for one in self.layout.find("CALL")
            if text(one.start - 1) not in (".", "->") and text(one.start - 2) != "std"
        )
        return renamings(self.layout, free, names.for_function)
