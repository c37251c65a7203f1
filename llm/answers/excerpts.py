"""Code that says nothing of its place: a whole file, or a part such as one function."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from ...files.edits import Edit
from ...syntax import spellings
from .files import File, squeezed
from .prose import SIGN_OF_CODE

_ELISION = re.compile(
    r"\s*(?:\.\.\.|\u2026)\s*"
    r"|\s*(?://|/\*)\s*(?:\.\.\.|\u2026|.*\b(?:rest of|unchanged|existing code)).*"
)
_INCLUDE = re.compile(r"\s*#\s*include\b")
_HEAD_OR_END = re.compile(r"\}|\w[^(;]*\(")
_LEAST_SIMILARITY, _LEAST_SHARE_OF_WHOLE = 0.6, 0.6
_MOST_STARTS, _MOST_LINES_ADDED_OR_LOST, _LONGEST_PART = 12, 4, 20_000
# In characters of difference. It decides whether a lone `}` next to a part goes with it.
_COST_OF_UNMATCHED_BRACKET = 3
# In shares of the length. Overloads are much alike, and the error says which one is meant.
_ALLOWANCE_AT_THE_ERROR = 0.2


class _Window(NamedTuple):
    start: int
    stop: int


def read_part(code: str, file: File, named_line: int | None = None) -> list[Edit] | None:
    """The edits, if `code` is a mended part of the file. The reply may have named its line."""
    parts: list[list[str]] = [[]]
    for line in code.split("\n"):
        if _ELISION.fullmatch(line) and not file.has_line(line):
            parts.append([])
        elif parts[-1] or line.strip():
            parts[-1].append(line)
    parts = [_trimmed(part) for part in parts if part]
    if not parts or len(code) > _LONGEST_PART or len(parts) > _MOST_STARTS:
        return None
    near = file.near if named_line is None else named_line
    is_elided = len(parts) > 1 or _ELISION.fullmatch(code.strip().rpartition("\n")[2])
    if not is_elided and _is_whole(parts[0], file, _best_window(parts[0], file, near)):
        return None
    edits, done = _new_includes(parts[0], file), 0
    for part in filter(None, parts):
        if len(parts) > 1 and all(map(file.has_line, part)) and len(part) < 3:
            continue  # Such as the head of the function that the next part is in.
        window = _best_window(part, file, near)
        if window is None and named_line is not None and len(parts) == 1 and len(part) <= 3:
            window = _Window(near, near + 1) if 0 <= near < len(file.lines) else None
        if window is None or window.start < done:
            return None
        edits.append(file.replacing(*window, part))
        done = window.stop
    return edits


def _trimmed(lines: list[str]) -> list[str]:
    while lines and not lines[-1].strip():
        lines.pop()
    return lines


def _new_includes(part: list[str], file: File) -> list[Edit]:
    """Takes the includes off the start of `part`. Those that the file lacks go after its own."""
    count = next(
        (n for n, line in enumerate(part) if line.strip() and not _INCLUDE.match(line)), None
    )
    includes = part[:count]
    faulty = "".join(file.squeezed_lines[file.near : file.near + 1])
    if not includes or (
        count is None and Indel.normalized_similarity(faulty[:8], "#include") > 0.7
    ):
        return []
    del part[:count]
    new = [line for line in includes if line.strip() and not file.has_line(line)]
    first = next((at for at, line in enumerate(file.lines) if _INCLUDE.match(line)), -1)
    return [file.replacing(first + 1, first + 1, new)] if new else []


def _is_whole(part: list[str], file: File, window: _Window | None) -> bool:
    """A file with one declaration left out must not pass for a part of it."""
    ends = [line for line in file.squeezed_lines if line]
    has_both_ends = [squeezed(part[0]), squeezed(part[-1])] == ends[:1] + ends[-1:]
    if has_both_ends and len(part) > 2 and ends[-1].startswith("#endif"):  # A guarded header.
        return True
    if window is None:
        return len(part) >= len(file.lines) * _LEAST_SHARE_OF_WHOLE
    outside = "\n".join((*file.lines[: window.start], *file.lines[window.stop :]))
    outside_tokens, tokens = spellings(outside), spellings("\n".join(part))
    if (
        not SIGN_OF_CODE.search(" ".join(outside_tokens).replace("}", ""))
        and "#" not in outside_tokens
    ):
        return True
    is_most = len(tokens) >= (len(tokens) + len(outside_tokens)) * _LEAST_SHARE_OF_WHOLE
    return is_most and (part[0].lstrip().startswith("#") or _top_level_declarations(tokens) > 1)


def _top_level_declarations(tokens: list[str]) -> int:
    depth = count = 0
    for token, following in zip(tokens, (*tokens[1:], ""), strict=True):
        depth += (token == "{") - (token == "}")
        count += depth == 0 and (token == ";" or (token == "}" and following != ";"))
    return count


def _best_window(part: list[str], file: File, near: int) -> _Window | None:
    """A whole function takes the place of its old form, unless that leaves more brackets open."""
    whole, text = "".join(file.squeezed_lines), "".join(map(squeezed, part))
    return min(
        filter(None, (_old_form(part, file), _likest_window(part, file, near))),
        key=lambda one: _unmatched(whole, "".join(file.squeezed_lines[slice(*one)]), text),
        default=None,
    )


def _old_form(function: list[str], file: File) -> _Window | None:
    """From its head, if that stands once in the file, to the next `}` at the margin."""
    head = squeezed(function[0])
    at_margin = [at for at, line in enumerate(function) if _HEAD_OR_END.match(line)]
    if at_margin != [0, len(function) - 1] or function[-1].rstrip() != "}":
        return None
    if file.squeezed_lines.count(head) != 1:
        return None
    start = file.squeezed_lines.index(head)
    later = range(start + 1, len(file.lines))
    end = next((at for at in later if _HEAD_OR_END.match(file.lines[at])), start)
    is_whole = _HEAD_OR_END.match(file.lines[start]) and file.lines[end].startswith("}")
    return _Window(start, end + 1) if is_whole else None


def _likest_window(part: list[str], file: File, near: int) -> _Window | None:
    """The lines of the file that are most like `part`, if any are much like it."""
    old, text = file.squeezed_lines, "".join(map(squeezed, part))
    starts = {near} if 0 <= near < len(old) else set()
    for offset, line in enumerate(part[:3]):
        alike = process.extract(squeezed(line), old, scorer=Indel.distance, limit=_MOST_STARTS)
        starts.update(max(at - back, 0) for *_, at in alike for back in range(offset + 1))
    costs = {window: cost for start in starts for window, cost in _costs(old, start, part, text)}

    def rank(window: _Window) -> tuple[int, int, int]:
        return costs[window], window.stop - window.start, abs(window.start - near)

    if (best := min(costs, key=rank, default=None)) is None:
        return None
    apart = (one for one in costs if one.stop <= best.start or one.start >= best.stop)
    rival = min(apart, key=rank, default=best)
    is_close = costs[rival] - costs[best] <= len(text) * _ALLOWANCE_AT_THE_ERROR
    return rival if is_close and near in range(*rival) else best


def _costs(old: list[str], start: int, part: list[str], text: str) -> Iterator[tuple[_Window, int]]:
    """Of the windows that begin at `start`, are much like `part`, and unbalance no bracket."""
    whole, slack = "".join(old), _MOST_LINES_ADDED_OR_LOST + len(part) // 10
    last = min(start + len(part) + slack, len(old))
    for stop in range(start + max(len(part) - slack, 1), last + 1):
        held = "".join(old[start:stop])
        most = int((len(held) + len(text)) * (1 - _LEAST_SIMILARITY))
        if (distance := Indel.distance(held, text, score_cutoff=most)) <= most:
            unmatched = _unmatched(whole, held, text)
            # Two mistakes may balance each other, so that mending one leaves a bracket over.
            is_line_for_line = stop - start == len(part) > 2 and all(
                old[start:stop][end] == squeezed(part[end]) for end in (0, -1)
            )
            if is_line_for_line or unmatched <= _unmatched(whole, "", ""):
                yield _Window(start, stop), distance + _COST_OF_UNMATCHED_BRACKET * unmatched


def _unmatched(whole: str, old: str, new: str) -> int:
    """The brackets that have no partner once `new` stands in `whole` in the place of `old`."""
    counts = {mark: whole.count(mark) - old.count(mark) + new.count(mark) for mark in "(){}[]"}
    return sum(abs(counts[opening] - counts[closing]) for opening, closing in ("()", "{}", "[]"))
