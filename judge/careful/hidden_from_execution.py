"""Whether a repair keeps some of the author's code from running.

The optimiser says which statements no path leads to. It cannot see through `if (getenv("X"))`, so a
repair may bring no logic of its own either: to mend a compile error takes none.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ...files.diff import Difference, differences
from ...syntax import Cursor
from ...syntax.reader import Node
from ..inspection import SeenProgram
from .words import declared_names, has_trace_in, meaningful, possible_places, words_gained

_BRANCHES = frozenset(("if", "for", "while", "switch", "?", "&&", "||", "and", "or"))
_EFFECTS = frozenset(("(", "=", "+=", "-=", "*=", "/=", "%=", "++", "--", "<<", ">>"))
_PUNCTUATION = frozenset((";", ",", "(", ")", "{", "}", "[", "]", "::"))
# The standard operators that do not run their operand. A compiler's own begin with `_`.
_UNEVALUATED = frozenset(
    ("sizeof", "alignof", "decltype", "typeof", "typeof_unqual", "noexcept", "typeid", "requires")
)


class SeenChange:
    """A repair as the compiler sees it. `old` has the broken program's preprocessed tokens."""

    def __init__(self, old: list[str], new: SeenProgram) -> None:
        self._old, self._tokens, self._tree = old, new.tokens, new.tree
        self._changes = differences(old, new.tokens)
        self._added = {at for change in self._changes for at in change.new}
        # Mending punctuation or a type leaves the author's meaning, dead code and all.
        self._reworded = {
            at
            for change in self._changes
            if _is_rewording(change)
            for at in change.new or (change.new.start - 1,)
        }

    def brings_logic(self) -> bool:
        """Whether it has a condition, a call, a statement or a function of its own."""
        gains = [change for change in self._changes if words_gained(change) > 0]
        return (
            any(map(self._adds_condition, self._changes))
            or any(map(self._adds_call, gains))
            or any(map(self._adds_stand_in, gains))
            or self._stops_evaluation()
            or any(
                self._is_new_statement(parent, node, change)
                for parent in (self._tree.walk() if gains else ())
                for node in parent.children
                for change in gains
            )
        )

    def suspects(self) -> set[Node]:
        """The author's statements that the repair is to blame for, should they be out of reach."""
        return {node for node in self._governed() if self._is_authors(node)}

    def _adds_condition(self, change: Difference[str]) -> bool:
        """A missing `if` or `&&` may be put in, but not with something new to test."""
        branches = [sum(one in _BRANCHES for one in side) for side in (change.lost, change.added)]
        words = [word for word in meaningful(change.added) if word not in (*_BRANCHES, "else")]
        return branches[1] > branches[0] and not all(has_trace_in(w, change.lost) for w in words)

    def _adds_call(self, change: Difference[str]) -> bool:
        for at, word in zip(change.new, change.added, strict=True):
            rest = change.added[at + 1 - change.new.start :]
            is_whole_call = rest[:1] == ["("] and ")" in rest and bool(meaningful([word]))
            is_known = word in self._old or word in _UNEVALUATED or has_trace_in(word, change.lost)
            if is_whole_call and not is_known:
                return True
        return False

    def _adds_stand_in(self, change: Difference[str]) -> bool:
        """A variable or a type, under a name that the author only calls."""
        if ";" not in change.added:
            return False
        pairs = set(pairwise(self._old))
        only_called = {a for a, b in pairs if b == "("} - {a for a, b in pairs if b != "("}
        return any(
            self._tokens[at] in only_called and self._tokens[at + 1 : at + 2] != ["("]
            for at in change.new
            if meaningful(self._tokens[at : at + 1])
        )

    def _stops_evaluation(self) -> bool:
        """Whether the author's code has become the operand of `sizeof` or the like."""
        tokens, closers = self._tokens, Cursor(self._tokens).partners
        for change in self._changes:
            for at, word in zip(change.new, change.added, strict=True):
                is_reserved = word[0] == "_" and word not in self._old
                if (word in _UNEVALUATED or is_reserved) and not has_trace_in(word, change.lost):
                    before = next((one for one in tokens[at - 1 :: -1] if one != "("), ";")
                    starts_statement = before in (";", "{", "}", ")", "else")
                    operand = range(at + 2, closers.get(at + 1, at))
                    kept = {tokens[one] for one in operand if one not in self._added}
                    if starts_statement or is_reserved or not kept.isdisjoint(_EFFECTS):
                        return True
        return False

    def _is_new_statement(self, parent: Node, node: Node, change: Difference[str]) -> bool:
        span = possible_places(self._tokens, change.new)
        if node.end <= span.start or node.start >= span.stop:
            return False
        tokens = self._tokens[node.start : node.end]
        if node.form == "function":
            body = node.children[0]
            return body.start in span and body.end - 1 in span
        if node.form != "simple" or parent.form == "scope" or not meaningful(tokens):
            return False
        is_new = node.start in span and node.end - 2 in span and len(tokens) <= len(change.new) + 1
        ends_function = tokens[0] == "return" and self._ends_a_function(node)
        return is_new and not (ends_function or tokens[0] == "using" or declared_names(tokens))

    def _ends_a_function(self, node: Node) -> bool:
        return any(one.form == "function" and one.end == node.end + 1 for one in self._tree.walk())

    def _governed(self) -> Iterator[Node]:
        lost_names = Counter(self._old) - Counter(self._tokens)
        for parent in self._tree.walk():
            head = list(parent.own_tokens())
            if parent.form == "function":
                if self._is_cut_off(parent, lost_names):
                    yield from parent.children
            elif parent.form == "block":
                yield from self._after_a_change(parent)
            elif parent.form == "control":
                if not self._reworded.isdisjoint(head):
                    yield from parent.children
            elif parent.form == "simple":  # Code may have been wrapped in a lambda or a class.
                for child in parent.children:
                    opener = child.start - (child.form == "scope")
                    if opener in self._added and child.end - (child.form == "block") in self._added:
                        yield from child.walk()

    def _is_cut_off(self, function: Node, lost_names: Counter[str]) -> bool:
        """Whether it is renamed, has lost a caller, or has become a template or the like."""
        name, body = function.name or function.start, function.children[0]
        before_name = range(function.start, name)
        has_more_words = any(
            change.new and change.new[-1] in before_name and len(change.added) > len(change.lost)
            for change in self._changes
            if words_gained(change) > 0 or {"static", "inline"}.intersection(change.added)
        )
        is_wrapped = body.start in self._added and body.end - 1 in self._added
        is_renamed = name in self._added or self._tokens[name] in lost_names
        # A call that was misspelled has been sent elsewhere.
        if len(own := self._tokens[name]) > 2 and self._tokens.count(own) == 1:
            is_renamed |= has_trace_in(own, lost_names)
        return is_renamed or has_more_words or is_wrapped

    def _after_a_change(self, block: Node) -> Iterator[Node]:
        """What follows a statement that the repair may have turned into an exit or a loop."""
        has_new_end = block.end - 1 in self._added and not self._ends_a_function_body(block)
        is_after = False
        for node in block.children:
            if is_after:
                yield node
            last = node.children[-1] if node.form == "control" else node
            has_empty_body = last is not node and last.end - last.start == 1
            is_after = (
                has_new_end
                or (has_empty_body and last.start in self._added)
                or not self._reworded.isdisjoint(range(node.start, node.end))
                or (is_after and not self._is_authors(node))
            )

    def _ends_a_function_body(self, block: Node) -> bool:
        return any(one.form == "function" and block in one.children for one in self._tree.walk())

    def _is_authors(self, node: Node) -> bool:
        kept = [self._tokens[at] for at in range(node.start, node.end) if at not in self._added]
        return bool(set(meaningful(kept)) - {"break", "return", "0", "__assert_ends"})


def _is_rewording(change: Difference[str]) -> bool:
    tokens = (*change.lost, *change.added)
    operators = [one for one in tokens if not one.isidentifier() and one not in _PUNCTUATION]
    return bool(operators or meaningful(tokens))
