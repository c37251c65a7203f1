"""Whether a real fix is one that a solver could arrive at, and the judge could pay."""

from collections.abc import Callable, Sequence

from .following import BRINGS_NEW, CHANGES_BEHAVIOUR
from .hunks import KEYWORDS, Hunk, Swap, is_name

_MOST_TOKENS, _MOST_NAMES = 24, 2
_BEHAVIOUR = frozenset(
    """if else for while do goto switch break continue return throw new delete true false sizeof
    ? ! ~ + - / % | ^ == != <= >= && || ++ -- += -= *= /= |= &= << [""".split()  # noqa: SIM905
)
_PUNCTUATION = frozenset(";,(){}")


def why_unworkable(hunks: Sequence[Hunk], is_known: Callable[[str], bool]) -> str | None:
    """`is_known` says whether the broken project or its log has a word."""
    for hunk in hunks:
        if hunk.is_include or _is_moved(hunk, hunks):
            continue
        if "#" in (*hunk.lost, *hunk.added) and not (hunk.lost and hunk.added):
            return BRINGS_NEW
        if why := next(filter(None, (_why(swap, hunk, is_known) for swap in hunk.swaps)), None):
            return why
    return None


def kind_of(hunks: Sequence[Hunk]) -> str:
    swaps = [swap for hunk in hunks for swap in hunk.swaps]
    if all(hunk.is_include for hunk in hunks):
        return "include"
    if all(_PUNCTUATION.issuperset((*one.lost, *one.added)) for one in swaps):
        return "punctuation"
    if all(len(one.lost) == len(one.added) == 1 and is_name(one.added[0]) for one in swaps):
        return "rename"
    if not any(hunk.added for hunk in hunks):
        return "removal"
    return "other" if any(hunk.lost for hunk in hunks) else "declaration"


def _is_moved(hunk: Hunk, hunks: Sequence[Hunk]) -> bool:
    return any((one.lost, one.added) == (hunk.added, hunk.lost) for one in hunks)


def _why(swap: Swap, hunk: Hunk, is_known: Callable[[str], bool]) -> str | None:
    tokens = (*swap.lost, *swap.added)
    if len(tokens) > _MOST_TOKENS or not _BEHAVIOUR.isdisjoint(tokens):
        return CHANGES_BEHAVIOUR
    if any(one[0].isdigit() or one[-1] in "\"'" for one in swap.added):
        return CHANGES_BEHAVIOUR if swap.lost else BRINGS_NEW
    names = {one for one in swap.added if is_name(one)}
    if not all(map(is_known, names - {"std"})):
        return BRINGS_NEW
    if not hunk.lost:
        return None if _is_declaration(hunk.added) else BRINGS_NEW
    is_call = "(" in swap.added and bool(names) and not _is_cast(swap.added)
    return CHANGES_BEHAVIOUR if is_call or "=" in swap.added or len(names) > _MOST_NAMES else None


def _is_declaration(tokens: Sequence[str]) -> bool:
    """Such as `int n;` or a prototype. A lone bracket counts too."""
    starts_with_type = tokens[0] in KEYWORDS or tokens[1:2] not in (["("], ["."], ["->"])
    is_plain = tokens[-1] == ";" and starts_with_type and {"=", "{"}.isdisjoint(tokens)
    return is_plain or _PUNCTUATION.issuperset(tokens)


def _is_cast(tokens: Sequence[str]) -> bool:
    return tokens[0].endswith("_cast") or (tokens[0], tokens[-1]) == ("(", ")")
