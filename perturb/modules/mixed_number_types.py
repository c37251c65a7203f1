"""A template gets two types of number: `max(int, long long)`, `min(x, 0)` for `0LL`."""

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
        f"{_CALL} ( @1LL|1ll @*",
        f"{_CALL} ( EXPRESSION , @1LL|1ll @*",
        f"{_CALL} ( @( @WHOLE_TYPE @) NAME|NUMBER",
        f"{_CALL} ( EXPRESSION , @( @WHOLE_TYPE @) NAME|NUMBER",
        f"{_CALL} @< @WHOLE_TYPE @> (",
        "abs ( @( @WHOLE_TYPE @) NAME",
    )
    insert = rewriting(
        {f"{_CALL} ( @n:0|1 ,": "{n}LL", f"{_CALL} ( EXPRESSION , @n:0|1 )": "{n}LL"}
    )

    def replace(self, rng: Random) -> Made:
        return self._drop_suffix(rng) or self._change_declaration(rng)

    _drop_suffix = rewriting(
        {f"{_CALL} ( @NUMBER ,": _plain, f"{_CALL} ( EXPRESSION , @NUMBER )": _plain}
    )

    @one_of
    def _change_declaration(self) -> Iterator[Change]:
        layout, others = self.layout, {"int": "long long", "long": "int", "real": "int"}
        for pattern in (f"{_CALL} ( @VARIABLE ,|[", f"{_CALL} ( EXPRESSION , @VARIABLE )"):
            for use in layout.find(pattern):
                meant = layout.variable_uses[use.start]
                if meant.sort in others:
                    yield changes.replace(self.source, meant.type, others[meant.sort])
