"""Which declaration each use of a name means."""

from collections import defaultdict

from .cursor import Cursor
from .outline import Outline
from .symbols import Symbol

_MOST_BASES = 20


def resolve_uses(cursor: Cursor, outline: Outline) -> dict[int, Symbol]:
    """Each token that uses a name which the program declares, with the declaration that it means.

    A bare name is a local, or else a member of the class that the code belongs to, or else a
    global. No types are worked out, so `a.size` means the first member named `size` in any class.
    Overloads are not told apart.
    """
    declared_at = {one.index: one for one in outline.symbols}
    members = defaultdict[str, dict[str, Symbol]](dict)
    for one in outline.symbols:
        if one.is_in_class:
            members[one.name].setdefault(one.owner, one)
    names = {one.name for one in outline.symbols}
    classes, visible = _Classes(cursor, outline), defaultdict[str, list[Symbol]](list)
    last, uses = len(cursor.texts) - 1, {}
    for at, text in enumerate(cursor.texts):
        if symbol := declared_at.get(at):
            is_shared = cursor.language == "c" and symbol.role in ("type", "enumerator")
            if is_shared or not symbol.owner + symbol.access:
                visible[text].append(symbol)
            continue
        if text not in names:
            continue
        before, owners, outer = cursor.text(at - 1), members.get(text, {}), visible[text]
        while outer and outer[-1].scope_end < at:
            outer.pop()
        if before in (".", "->"):
            meant = next(iter(owners.values()), None)
        elif before == "::" and cursor.is_name(at - 2):
            qualifier = cursor.text(at - 2)
            inside = (one for one in outer if qualifier in one.namespace.split("::"))
            meant = classes.member(qualifier, owners) or next(inside, None)
        elif outer and _is_local(outer[-1], last):
            meant = outer[-1]
        else:
            meant = classes.member(classes.at[at], owners) or (outer[-1] if outer else None)
        if meant:
            uses[at] = meant
    return uses


def _is_local(symbol: Symbol, last: int) -> bool:
    return symbol.scope_end < last or getattr(symbol, "place", "") in ("local", "parameter")


class _Classes:
    """`at` has the class that each token's code belongs to, or ""."""

    def __init__(self, cursor: Cursor, outline: Outline) -> None:
        self.at = [""] * len(cursor.texts)
        self._bases = {
            one.name: [cursor.text(at) for at in one.bases if cursor.is_name(at)]
            for one in outline.records
        }
        spans = [(one.body, one.name) for one in outline.records if one.name]
        spans += [
            (range(one.index, one.body.stop), one.owner) for one in outline.functions if one.owner
        ]
        for span, name in (
            sorted(spans, key=lambda one: one[0].start) if cursor.language == "cpp" else ()
        ):
            self.at[span.start : span.stop] = [name] * len(span)

    def member(self, owner: str, by_owner: dict[str, Symbol]) -> Symbol | None:
        """The one of `by_owner` that the class has, or inherits."""
        waiting = [owner] if owner and by_owner else []
        for name in waiting:
            if name in by_owner:
                return by_owner[name]
            waiting += self._bases.get(name, [])[: _MOST_BASES - len(waiting)]
        return None
