"""Finds the changes that a fair mix leaves out.

A change is unfair if odd spacing or a comment shows where it is, or if it removes a name or a value
that the rest of the program does not tell, so that its repair would be a guess. In a project, it
is also unfair if it leaves what no author of one would write.
"""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from ..syntax.words import C_LIBRARY_TYPES, CPP_LIBRARY_TYPES, CPP_TEMPLATES, SPECIFIERS
from .changes import Change
from .layout import Layout
from .names import are_synonyms, words_of

_ODD_SPACING = re.compile(r"(?m)\S(?:  |\t| \t)|[ \t]$|\S [;,)\]]|[(\[] ")
_COMMENT_MARK = re.compile(r"//|/\*|\*/")
_NO_CODE = re.compile(r"\s*(//|/\*|\*[ /]|\\?$)")
_PLAIN_NUMBER = re.compile(r"[01](\.0?)?[lLuUfF]*")
_WORD = re.compile(r"\w+")
# A size such as 100005 is known from its other uses. A 2 or a 26 is not.
_SHORTEST_TELLING_NUMBER = 3
# The similarity at which a name can be read back from its misspelling; and at which it can be
# picked out from the program's other names.
_READABLE, _RECOGNIZABLE = 0.75, 0.5
_SIZED_TYPES = ("long", "short", "unsigned", "float", "double")
_WELL_KNOWN = (
    C_LIBRARY_TYPES
    | CPP_LIBRARY_TYPES
    | CPP_TEMPLATES
    | frozenset(
        "std size length empty c_str data get move begin end first second push_back NULL".split()  # noqa: SIM905
    )
)


def is_fair(layout: Layout, change: Change) -> bool:
    source, code = layout.source, layout.source.code
    head = code[code.rfind("\n", 0, change.start) + 1 : change.start]
    line_end = code.find("\n", change.end)
    tail = code[change.end : len(code) if line_end < 0 else line_end]
    if _leaves_trace(head + code[change.start : change.end] + tail, head + change.text + tail):
        return False
    lost = range(source.index_at(change.start), source.index_at(change.end))
    if source.in_project and lost and not change.text and _is_far_fetched(layout, lost):
        return False
    loss = _Loss(layout, lost, change.text, head + tail)
    return loss.is_known_argument() or all(map(loss.can_be_known, lost))


def _is_far_fetched(layout: Layout, deleted: range) -> bool:
    """What is left reads `const n = 0`, `template <T>` or `size(const {`."""
    before, first, after = map(layout.source.text, (deleted.start - 1, deleted.start, deleted.stop))
    opens_template = layout.source.text(deleted.start - 2) + before == "template<"
    return (
        (before in SPECIFIERS and deleted.stop in layout.variable_at)
        or (opens_template and first in ("class", "typename"))
        or (before + first == "()" and after in ("{", "const", "noexcept", "override", ":"))
    )


def _leaves_trace(before: str, after: str) -> bool:
    return (
        _NO_CODE.match(after) is not None
        or len(_ODD_SPACING.findall(after)) > len(_ODD_SPACING.findall(before))
        or len(_COMMENT_MARK.findall(after)) != len(_COMMENT_MARK.findall(before))
        or _indent(after) not in map(_indent, before.split("\n"))
    )


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


class _Loss:
    """The tokens in `lost` are replaced by `written`, on a line whose other text is `rest`."""

    def __init__(self, layout: Layout, lost: range, written: str, rest: str) -> None:
        self._layout, self._text, self._lost = layout, layout.source.text, lost
        self._written, self._rest = written, rest
        self._new_words = _WORD.findall(written)

    def can_be_known(self, at: int) -> bool:
        """Whether the broken program still says what the token at `at` was."""
        layout, token = self._layout, self._layout.source.tokens[at]
        if token.kind in ("string", "character"):
            words = _WORD.findall(re.sub(r"\\.", " ", token.text))
            return all(word in self._written for word in words)
        if token.kind == "number":
            return self._is_number_known(token.text)
        if token.text in ("true", "false", "nullptr") and not self._written:
            return not layout.source.in_project
        if token.text in _SIZED_TYPES and layout.source.in_project and not self._written:
            return self._occurs_elsewhere(token.text)
        if not layout.cursor.is_name(at) or token.text in self._new_words:
            return True
        if at in layout.variable_uses:
            return self._is_variable_known(at)
        if at in layout.variable_at:
            return self._occurs_elsewhere(token.text)
        # The names in a lone program are its own or the library's. A project's are in its headers.
        return not layout.source.in_project or self._is_projects_name_known(at)

    def is_known_argument(self) -> bool:
        """Whether a call loses an argument that its other calls or its parameter's name tell."""
        cursor, lost = self._layout.cursor, self._lost
        argument = lost[1:] if lost and self._text(lost.start) == "," else lost[:-1]
        if self._written or not argument or not (call := self._call_around(argument)):
            return False
        name, position = call
        wanted = cursor.texts[argument.start : argument.stop]
        for other in self._layout.places[self._text(name)] - {name}:
            items = cursor.items(other + 1) if self._text(other + 1) == "(" else []
            if position < len(items):
                texts = cursor.texts[items[position].start : items[position].stop]
                if texts == wanted or (
                    items[position][-1] in self._layout.variable_at and texts[-1:] == wanted
                ):
                    return True
        return False

    def _call_around(self, argument: range) -> tuple[int, int] | None:
        """Where the name of the function that gets this argument stands, and its position."""
        cursor, at = self._layout.cursor, argument.start - 1
        if self._text(at) not in (",", "(") or self._text(argument.stop) not in (",", ")"):
            return None
        while self._text(at) not in ("(", ";", "{", ""):
            at = min(at, cursor.partners.get(at, at)) - 1
        items = cursor.items(at) if self._text(at) == "(" and cursor.is_name(at - 1) else []
        is_call = argument in items and self._layout.variable_at.keys().isdisjoint(argument)
        return (at - 1, items.index(argument)) if is_call else None

    def _is_number_known(self, number: str) -> bool:
        if number[0] in self._written:
            return True
        if _PLAIN_NUMBER.fullmatch(number):  # In a project, an argument may as well be a flag.
            around = range(self._lost.start - 1, self._lost.stop)
            is_argument = not {",", "("}.isdisjoint(map(self._text, around))
            return not (self._layout.source.in_project and is_argument)
        return len(number) >= _SHORTEST_TELLING_NUMBER and self._occurs_elsewhere(number)

    def _is_variable_known(self, at: int) -> bool:
        name, in_project = self._text(at), self._layout.source.in_project
        if any(_resembles(name, word) or are_synonyms(name, word) for word in self._new_words):
            return True
        is_subscript = self._text(at - 1) + self._text(at + 1) == "[]" and at - 1 in self._lost
        if in_project:  # Only the counter of a loop is a subscript that goes without saying.
            return (
                is_subscript
                and self._text(self._layout.variable_uses[at].specifiers.start - 2) == "for"
            )
        return is_subscript or name in _WORD.findall(self._rest)

    def _is_projects_name_known(self, at: int) -> bool:
        name = self._text(at)
        likeness = max((_likeness(name, word) for word in self._new_words), default=0)
        is_shown = name in _WELL_KNOWN or self._occurs_elsewhere(name)
        if self._new_words:
            is_hinted = likeness >= _RECOGNIZABLE or any(
                are_synonyms(name, w) for w in self._new_words
            )
            return likeness >= _READABLE or (is_shown and is_hinted) or name in _WELL_KNOWN
        is_type = self._text(at + 1) == "::" or at in self._layout.in_types
        return is_shown and (is_type or (name in _WELL_KNOWN and name != "NULL"))

    def _occurs_elsewhere(self, text: str) -> bool:
        return any(at not in self._lost for at in self._layout.places[text])


@lru_cache(maxsize=4096)
def _likeness(name: str, word: str) -> float:
    """From 0 to 1. Case, underscores and the order of words do not count."""
    ours, theirs = words_of(name), words_of(word)
    if sorted(ours) == sorted(theirs):
        return 1.0
    if theirs and ours[-len(theirs) :] == theirs:  # A lost prefix cannot be read back.
        return _RECOGNIZABLE
    pairs = zip(ours, theirs, strict=False)
    if are_synonyms(name, word) and any(a[0] != b[0] for a, b in pairs):  # Nor can another word.
        return _RECOGNIZABLE
    return SequenceMatcher(None, "".join(ours), "".join(theirs)).ratio()


def _resembles(name: str, word: str) -> bool:
    """A slip, another case or a clipped form: the first letter stays, or most of the others."""
    name, word = name.lower(), word.lower()
    return name[0] == word[0] or name in word or 2 * len({*name} & {*word}) > len({*name, *word})
