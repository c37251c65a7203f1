"""Which hunks of a commit only follow its change to a header. No compiler is asked.

The judge pays only for what the author wrote. So a hunk may be left behind only if the change
shows how each of its tokens has to change.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from ....syntax.languages import language_of_file
from ....syntax.words import C_LIBRARY_TYPES
from .hunks import Hunk, Swap, is_name

CHANGES_BEHAVIOUR, BRINGS_NEW = "changes_behaviour", "brings_something_new"
_MOST_TOKENS, _MOST_SWAPPED, _LEAST_LIKENESS = 120, 12, 65
_ACCESS = frozenset((".", "->", "&", "*", "const"))
_JOINS = (".", "->", "::")
_CONTROL = frozenset(("if", "else", "for", "while", "do", "return", "goto", "switch", "case", "?"))
_EFFECTS = frozenset(("(", "=", "++", "--"))


class Follower(NamedTuple):
    """`causes` are the hunks of headers that it follows. `examples` are users that show how."""

    hunk: Hunk
    kind: str
    causes: list[Hunk]
    examples: list[Hunk]


class Following:
    """`left_out` counts the users of a changed name whose hunks cannot be worked out."""

    def __init__(self, hunks: Sequence[Hunk]) -> None:
        in_code = [one for one in hunks if one.lost != one.added]
        self._interface = [one for one in in_code if not language_of_file(one.path)]
        users = [one for one in in_code if language_of_file(one.path)]
        self._by_name = defaultdict[str, list[Hunk]](list)
        for hunk in self._interface:
            for name in sorted(hunk.names):
                self._by_name[name].append(hunk)
        lost = {one for hunk in self._interface for one in hunk.lost if is_name(one)}
        added = {one for hunk in self._interface for one in hunk.added if is_name(one)}
        self._gone, self._new = lost - added - C_LIBRARY_TYPES, added - lost
        # For each place where users change alike, what they change to, and the first to do so.
        self._examples = defaultdict[object, dict[tuple[str, ...], Hunk]](dict)
        short = [one for one in users if max(len(one.lost), len(one.added)) <= _MOST_TOKENS]
        for hunk in (one for one in short if one.lost and one.added):
            for swap in hunk.swaps:
                self._examples[_place(swap)].setdefault(swap.added, hunk)
        self.left_out = Counter[str]()
        found = filter(None, map(self._follower, short if self._interface else ()))
        self.followers = list(found)
        shown = {example for one in self.followers for example in one.examples}
        self.followers = [one for one in self.followers if one.hunk not in shown]

    def _follower(self, hunk: Hunk) -> Follower | None:
        if hunk.cuts_a_comment:
            return None
        if hunk.is_include:
            causes = [one for one in self._interface if one.is_include and one.lost]
            return Follower(hunk, "include", causes, []) if causes and hunk.added else None
        if not hunk.lost or "#" in (*hunk.lost[:1], *hunk.added[:1]):
            return None
        if not hunk.added:
            return self._removal(hunk)
        kinds, causes, examples = [], list[Hunk](), list[Hunk]()
        for swap in hunk.swaps:
            if found := self._shown_by_header(swap, hunk):
                kinds.append(found[0])
                causes += found[1]
            elif (example := self._example(swap, hunk)) and (own := self._causes(hunk)):
                kinds.append("like_other_users")
                causes += own
                examples.append(example)
            else:
                if self._causes(hunk) and not example:
                    self.left_out[CHANGES_BEHAVIOUR if swap.lost else BRINGS_NEW] += 1
                return None
        return Follower(hunk, kinds[0], list(dict.fromkeys(causes)), examples)

    def _causes(self, hunk: Hunk) -> list[Hunk]:
        """The hunks that take away a name which it loses, or change a function that it calls."""
        names = {one for swap in hunk.swaps for one in swap.lost} & self._gone
        found = [one for name in sorted(names) for one in self._by_name[name]]
        return found or [one for swap in hunk.swaps for one, _ in self._parameter_changes(swap)]

    def _removal(self, hunk: Hunk) -> Follower | None:
        """One statement that only sets or calls what has gone, with nothing in its place."""
        tokens = hunk.lost
        end = next((at for at, one in enumerate(tokens) if one in ("=", "(")), 0)
        name = tokens[end - 1]
        is_plain = tokens.count(";") == 1 and tokens[-1] == ";" and _CONTROL.isdisjoint(tokens)
        if not (hunk.is_alone and is_plain and name in self._gone and "(" not in tokens[end + 1 :]):
            return None
        causes = self._by_name[name]
        is_replaced = any(one.added or not one.is_alone for one in causes) or self._successor(name)
        return None if is_replaced else Follower(hunk, "removal", causes, [])

    def _shown_by_header(self, swap: Swap, hunk: Hunk) -> tuple[str, list[Hunk]] | None:
        lost, added = swap.lost, swap.added
        is_one_name = len(lost) == len(added) == 1 and is_name(lost[0]) and is_name(added[0])
        if is_one_name and added[0] == self._successor(lost[0]):
            return "rename", self._by_name[lost[0]] + self._by_name[added[0]]
        if found := self._same_swap(swap):
            return "signature", found
        if found := self._argument(swap):
            return "argument", found
        neighbours = [one for one in (*swap.before[-1:], *swap.after[:2]) if is_name(one)]
        near = [one for name in (*neighbours, swap.callee or "") for one in self._by_name[name]]
        if _ACCESS.issuperset((*lost, *added)):
            marks = {"*", "&", "const"}
            retyped = [
                one for one in near if any(marks & {*at.lost, *at.added} for at in one.swaps)
            ]
            return ("access", retyped) if retyped and hunk.names else None
        path, changed = (added, self._new) if added else (lost, self._gone)
        names = [one for one in path if one not in _JOINS]
        is_step = not (lost and added) and len(path) == 2 and len(names) == 1
        if is_step and names[0] in changed and near:
            return "moved", [*near, *self._by_name[names[0]]]
        return None

    def _successor(self, name: str) -> str | None:
        """The one name that the headers have in its place."""
        if name in C_LIBRARY_TYPES:
            return None  # It is still there, so a cast would serve as well.
        swaps = (swap for hunk in self._by_name[name] for swap in hunk.swaps)
        found = {one.added for one in swaps if one.lost == (name,) and len(one.added) == 1}
        if len(found) == 1:
            return found.pop()[0]
        if found or name not in self._gone:
            return None
        alike = [one for one in self._new if fuzz.ratio(one, name) >= _LEAST_LIKENESS]
        return alike[0] if len(alike) == 1 else None

    def _same_swap(self, swap: Swap) -> list[Hunk]:
        """The declaration of the function that it stands in or before has the very same."""
        name = swap.callee or _function_after(swap)
        return [
            hunk
            for hunk in self._by_name[name or ""]
            for other in hunk.swaps
            if name == (other.callee or _function_after(other)) and _bare(other) == _bare(swap)
        ]

    def _argument(self, swap: Swap) -> list[Hunk]:
        """One goes with its parameter, or a variable is passed for a new parameter of its name."""
        lost, added = ([one for one in part if one != ","] for part in (swap.lost, swap.added))
        ends = (*swap.before[-1:], *swap.after[:1])
        is_whole = "," in (*swap.lost, *swap.added) or ends == ("(", ")")
        found = []
        for hunk, other in self._parameter_changes(swap) if is_whole else ():
            if swap.added:
                fits = (
                    not lost and len(added) == 1 and is_name(added[0]) and added[0] in other.added
                )
            else:
                is_alike = swap.lost.count(",") == other.lost.count(",") and not other.added
                fits = is_alike and _EFFECTS.isdisjoint(lost)
            found += [hunk] * fits
        return found

    def _parameter_changes(self, swap: Swap) -> list[tuple[Hunk, Swap]]:
        hunks = self._by_name[swap.callee or ""]
        return [(hunk, one) for hunk in hunks for one in hunk.swaps if one.callee == swap.callee]

    def _example(self, swap: Swap, hunk: Hunk) -> Hunk | None:
        """Another user, if all that change at such a place change alike."""
        if any(self._successor(one) for one in swap.lost if one in self._gone):
            return None  # A solver would take the header's new name.
        found = self._examples[_place(swap)]
        tokens = (*swap.lost, *swap.added)
        is_plain = (
            len(tokens) <= _MOST_SWAPPED and _CONTROL.isdisjoint(tokens) and ";" not in tokens
        )
        first = found[swap.added]
        return first if is_plain and len(found) == 1 and first is not hunk else None


def _place(swap: Swap) -> object:
    """What a reader knows it by: the names that go, else the call, else the tokens around it."""
    if any(map(is_name, swap.lost)):
        return swap.lost
    ends = (*swap.before[-1:], *swap.after[:1])
    is_argument = "," in swap.added or ends == ("(", ")")
    return swap.lost, swap.callee if is_argument else ends


def _function_after(swap: Swap) -> str | None:
    """For a change to a return type, or to a qualifier after the parameters."""
    start = max((at + 1 for at, one in enumerate(swap.before) if one in ";{}"), default=0)
    tokens = [*swap.before[start:], *swap.added, *swap.after]
    pairs = pairwise(tokens)
    return next((one for one, after in pairs if is_name(one) and after in "()"), None)


def _bare(swap: Swap) -> tuple[list[str], ...]:
    """The same wherever a diff puts the commas."""
    return tuple(sorted(one for one in part if one != ",") for part in (swap.lost, swap.added))
