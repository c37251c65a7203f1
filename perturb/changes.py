"""Changes to a program's text, spaced as its author would have spaced them."""

from collections.abc import Sequence

from ..files.edits import Edit
from ..syntax import Source
from ..syntax.style import Style

_CLINGS_LEFT = frozenset({";", ",", ")", "]", ".", "++", "--", ":"})
_CLINGS_RIGHT = frozenset({"(", "[", '"', "'", "!"})


# Modules know the one edit by this name. Its `text` may hold no line end.
Change = Edit
# What an action gives: one change, or several that are one mistake, or None if it does not apply.
Made = Change | Sequence[Change] | None


def parts_of(made: Made) -> list[Change]:
    return [made] if isinstance(made, Edit) else list(made or [])


def delete(source: Source, tokens: int | range) -> Change:
    """Remove tokens with the space that they needed. A line left empty goes too."""
    return erase(source.code, *source.extent(tokens))


def erase(code: str, start: int, end: int) -> Change:
    """`delete`, for any stretch of text."""
    left, right = start, end
    while left and code[left - 1] in " \t":
        left -= 1
    while right < len(code) and code[right] in " \t":
        right += 1
    before, after = code[left - 1] if left else "\n", code[right : right + 1] or "\n"
    if before == after == "\n":
        return _drop_line(code, left, right)
    if after == "\n" or (before != "\n" and after in ";,)]"):
        return Change(left, end, "")
    if before in "\n([<" or left < start:
        return Change(start, right, "")
    return Change(start, end, " " if right == end and _would_join(before, after) else "")


def drop_lines(code: str, start: int, end: int) -> Change:
    """`erase`, but lines that stood between blank ones take the blank ones above them along."""
    above = len(code[:start].rstrip())
    if above and code.count("\n", above, start) > 1 and code.startswith("\n\n", end):
        return Change(code.index("\n", above), end, "")
    return erase(code, start, end)


def replace(source: Source, tokens: int | range, text: str) -> Change:
    """Put `text` in the place of tokens."""
    start, end = source.extent(tokens)
    return _kept_apart(source.code, start, end, text)


def insert(source: Source, index: int, text: str) -> Change:
    """Put `text` between the token at `index` and the one before it."""
    start = source.tokens[index].start
    if text in _CLINGS_LEFT and index:
        start = source.tokens[index - 1].end
    elif text not in _CLINGS_RIGHT and source.code[start - 1 : start] == " ":
        text += " "
    return _kept_apart(source.code, start, start, text)


def prepend(source: Source, index: int, text: str) -> Change:
    """Put `text` right in front of a token."""
    start = source.tokens[index].start
    return _kept_apart(source.code, start, start, text)


def append(source: Source, index: int, text: str) -> Change:
    """Put `text` right behind a token."""
    end = source.tokens[index].end
    return _kept_apart(source.code, end, end, text)


def delete_item(source: Source, item: range) -> Change:
    """Remove an item of a list, and one comma with it."""
    if source.text(item.start - 1) == ",":
        return Change(source.tokens[item.start - 1].start, source.tokens[item[-1]].end, "")
    if source.text(item.stop) == "," and source.text(item.stop + 1):
        return Change(source.tokens[item.start].start, source.tokens[item.stop + 1].start, "")
    return delete(source, item)


def retype(source: Source, written: range, name: int, text: str) -> Change:
    """Put `text` in the place of all that stands between a written type and its name."""
    return Change(source.tokens[written[-1]].end, source.tokens[name].start, text)


def comma(source: Source) -> str:
    """A comma with the space, if any, that the author puts after one."""
    return Style(source).respace(", ")


def _would_join(left: str, right: str) -> bool:
    return (left.isalnum() or left == "_") and (right.isalnum() or right == "_")


def _kept_apart(code: str, start: int, end: int, text: str) -> Change:
    if _would_join(code[start - 1 : start], text[:1]):
        text = " " + text
    if _would_join(text[-1:], code[end : end + 1]):
        text += " "
    return Change(start, end, text)


def _drop_line(code: str, start: int, end: int) -> Change:
    """Take one of the line's two ends along, so that its repair falls on a neighbour with code."""
    above = code[code.rfind("\n", 0, max(start - 1, 0)) + 1 : start].strip()
    below = code[end + 1 :].partition("\n")[0].strip()
    if start == 0 or (below and (not above or above.startswith("#"))):
        return Change(start, min(end + 1, len(code)), "")
    return Change(start - 1, end, "")
