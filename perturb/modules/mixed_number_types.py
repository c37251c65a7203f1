"""A template gets two types of number: `max(int, long long)`, `min(x, 0)` for `0LL`.

delete
  - big = max(big, 1LL * n);
  + big = max(big, n);
insert
  - n = max(0, n);
  + n = max(0LL, n);
replace
  - big = max(big, 0LL);
  + big = max(big, 0);
"""

from collections.abc import Iterator
from random import Random

from .. import changes
from ..changes import Change, Made
from ..module import Module
from ..rules import deleting, one_of, rewriting

_CALL = "max|min|__gcd"


def _plain(number: str, rng: Random) -> str:
    return number.rstrip("lL").removesuffix(".0")


class MixedNumberTypes(Module):
    name = "mixed_number_types"
    languages = ("cpp",)
    unlikely_in_projects = ("replace",)
    delete = deleting(
        f"{_CALL} ( @1LL|1ll @*",  # max(1LL * n, m)
        f"{_CALL} ( EXPRESSION , @1LL|1ll @*",  # max(big, 1LL * n)
        f"{_CALL} ( @( @WHOLE_TYPE @) NAME|NUMBER",  # max((ll)n, m)
        f"{_CALL} ( EXPRESSION , @( @WHOLE_TYPE @) NAME|NUMBER",  # max(m, (ll)n)
        f"{_CALL} @< @WHOLE_TYPE @> (",  # max<ll>(n, m)
        "abs ( @( @WHOLE_TYPE @) NAME",  # abs((int)s.size() - n)
    )
    insert = rewriting(
        {
            f"{_CALL} ( @n:0|1 ,": "{n}LL",  # max(0, n)
            f"{_CALL} ( EXPRESSION , @n:0|1 )": "{n}LL",  # max(n, 0)
        }
    )

    def replace(self, rng: Random) -> Made:
        return self._drop_suffix(rng) or self._change_declaration(rng)

    _drop_suffix = rewriting(
        {
            f"{_CALL} ( @NUMBER ,": _plain,  # max(0, n)
            f"{_CALL} ( EXPRESSION , @NUMBER )": _plain,  # max(big, 0LL)
        }
    )

    @one_of
    def _change_declaration(self) -> Iterator[Change]:
        layout, others = self.layout, {"int": "long long", "long": "int", "real": "int"}
        for pattern in (f"{_CALL} ( @VARIABLE ,|[", f"{_CALL} ( EXPRESSION , @VARIABLE )"):
            for use in layout.find(pattern):
                meant = layout.variable_uses[use.start]
                if meant.sort in others:
                    yield changes.replace(self.source, meant.type, others[meant.sort])
