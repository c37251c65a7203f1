"""Finds each thing in a reply that could be its answer, and settles on one reading.

The reading depends on the reply and the broken files alone, so a list of guesses is worth no more
than one of them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from ...files.edits import Edit, apply_edits
from ...files.patch import is_patch
from ...files.program_text import refusal
from ...syntax import code_tokens, lex, spellings
from ..fences import C_LABELS, fenced_blocks
from .envelope import final_text
from .excerpts import read_part
from .files import File, Files, squeezed
from .hunks import has_hunk_marks, is_hunk_form, overlaps, read_hunks
from .numbered import INLINE_CODE, is_numbered, numbered_in_prose, read_numbered
from .prose import SIGN_OF_CODE, code_runs

_DIFF_LABELS = ("diff", "patch", "udiff")
_CODE_LABELS = C_LABELS | {*_DIFF_LABELS, "h", "hpp"}
_NAMED_LINE = re.compile(r"\b[Ll]ine \**(\d{1,9})")
_SECOND_THOUGHT = re.compile(
    r"\b(?:actually|wait|alternative(?:ly)?|option \w|second thought|correction|final answer)\b"
    r"|(?:^|[.,] )or\b",
    re.IGNORECASE | re.MULTILINE,
)
_MOST_BLOCKS = 40


class _Form(IntEnum):
    """A later one is surer to be the answer, and not a part of its explanation."""

    UNPLACED_CODE = auto()
    INLINE_CODE = auto()
    PART = auto()
    EDIT = auto()
    WHOLE_FILE = auto()


class _Proposal(NamedTuple):
    """`introduction` is the prose since the proposal before it."""

    form: _Form
    edits: list[Edit]
    introduction: str
    is_numbered: bool = False


def read_answer(code: str, reply: str, error_line: int = 1) -> str | None:
    """What `reply` makes of the program `code`, or None if it holds no repair that applies."""
    edits = read_edits({"": code}, reply, ("", error_line))
    return None if edits is None else apply_edits(code, edits)


def read_edits(
    files: Mapping[str, str], reply: str, error_at: tuple[str, int] | None = None
) -> list[Edit] | None:
    """The edits that `reply` makes to `files`, which are texts by path. None if it makes none.

    `error_at` is the path and line that the prompt pointed at. It settles where an edit goes that
    names no file, or that fits in several places.
    """
    chosen = _chosen(files, reply, error_at)
    return [edit for one in chosen for edit in one.edits] if chosen else None


def is_by_line_numbers(code: str, reply: str) -> bool:
    """Whether the reading of `reply` is that of numbered lines."""
    return all(one.is_numbered for one in _chosen({"": code}, reply, None))


def _chosen(
    files: Mapping[str, str], reply: str, error_at: tuple[str, int] | None
) -> list[_Proposal]:
    if refusal(reply):
        return []
    proposals = list(_proposals(final_text(reply), Files(files, error_at)))[-_MOST_BLOCKS:]
    changing = [one for one in proposals if not _is_quotation(one, files)]
    if not changing:
        return proposals[-1:]
    paths = dict.fromkeys(edit.path for one in changing for edit in one.edits)
    surest = max(one.form for one in changing)
    kept = [one for one in changing if one.form >= min(surest, _Form.PART)]
    return [one for path in paths for one in _settled(kept, path)]


def _settled(proposals: list[_Proposal], path: str) -> list[_Proposal]:
    """Those of the surest form add up. A later one takes the place of any that it overlaps."""
    own = [one._replace(edits=[e for e in one.edits if e.path == path]) for one in proposals]
    own = [one for one in own if one.edits]
    kept: list[_Proposal] = []
    for one in own:
        surest = kept[0].form if kept else one.form
        retracts = one.form >= _Form.EDIT and _SECOND_THOUGHT.search(one.introduction)
        if one.form > surest or (retracts and not _is_repeated(one, kept)):
            kept = [one]
        elif one.form == surest:
            is_draft = one.form <= _Form.INLINE_CODE or _SECOND_THOUGHT.search(one.introduction)
            kept = [old for old in kept if not is_draft and not _conflicts(old, one)] + [one]
    return kept


def _conflicts(old: _Proposal, new: _Proposal) -> bool:
    return any(overlaps(one, other) for one in old.edits for other in new.edits)


def _is_repeated(new: _Proposal, kept: list[_Proposal]) -> bool:
    written = squeezed("".join(edit.text for one in kept for edit in one.edits))
    return new.form < _Form.WHOLE_FILE and all(squeezed(edit.text) in written for edit in new.edits)


def _is_quotation(proposal: _Proposal, files: Mapping[str, str]) -> bool:
    """Whether it changes no more than spacing and closed comments."""
    for path in {edit.path for edit in proposal.edits}:
        old = files.get(path, "")
        new = apply_edits(old, (edit for edit in proposal.edits if edit.path == path))
        views = (spellings, _directive_marks, _ends_in_comment_or_string)
        if any(view(old) != view(new) for view in views):
            return False
    return True


def _directive_marks(code: str) -> list[bool]:
    return [token.in_directive for token in code_tokens(code)]


def _proposals(text: str, files: Files) -> Iterator[_Proposal]:
    starts_as_patch = is_patch(text) or text.lstrip().startswith("*** Begin Patch")
    has_fences = not starts_as_patch and ("```" in text or "~~~" in text)
    blocks = fenced_blocks(text, ends_in_a_string=_ends_in_comment_or_string) if has_fences else []
    has_code_label = any(block.label in _CODE_LABELS for block in blocks)
    done, taken = 0, list[Edit]()
    for block in blocks[-_MOST_BLOCKS:]:
        before = text[done : block.start]
        prose = re.sub(r"\A[`~]{3,}|[`~]{3,}.*\n?\Z", "", before)
        yield from _in_prose(prose, files)
        says_its_place = is_numbered(block.code) or is_hunk_form(block.code, files)
        if block.label in _CODE_LABELS or says_its_place or not has_code_label:
            first_line = block.code.partition("\n")[0]
            file = files.last_mentioned(before + first_line * first_line.startswith(("//", "/*")))
            is_diff = block.label in _DIFF_LABELS
            taken = [] if _SECOND_THOUGHT.search(prose) else taken
            file = file or files.default
            for one in _in_code(block.code, prose, files, file, is_diff=is_diff, taken=taken):
                taken = taken + one.edits if one.form is _Form.EDIT else taken
                yield one
        done = block.end
    yield from _in_prose(re.sub(r"\A[`~]{3,}", "", text[done:]) if blocks else text, files)


def _in_code(
    code: str,
    introduction: str,
    files: Files,
    file: File | None,
    *,
    is_diff: bool = False,
    taken: Sequence[Edit] = (),
) -> Iterator[_Proposal]:
    if is_hunk_form(code, files, labelled=is_diff):
        if (edits := read_hunks(code, files, file, taken)) is not None:
            yield _Proposal(_Form.EDIT, edits, introduction)
        if edits is not None or is_diff or has_hunk_marks(code, files):
            return
    if file is None or not code.strip():
        return
    if is_numbered(code):
        if edits := read_numbered(code, file):
            yield _Proposal(_Form.EDIT, edits, introduction, is_numbered=True)
        return
    numbers = _NAMED_LINE.findall(introduction.strip().rpartition("\n")[2])
    part = read_part(code, file, int(numbers[-1]) - 1 if numbers else None)
    is_long = len(squeezed(code)) * 2 >= len(squeezed(file.text))
    if part is not None:
        yield _Proposal(_Form.PART, part, introduction)
    # What looks like a quoted function may be the whole file, less the include that was wrong.
    if SIGN_OF_CODE.search(code) and (part is None or is_long):
        form = _Form.WHOLE_FILE if is_long and part is None else _Form.UNPLACED_CODE
        yield _Proposal(form, [file.replacing_all(code)], introduction)


def _in_prose(text: str, files: Files) -> Iterator[_Proposal]:
    """Text outside fences, where the answer may stand among sentences."""
    if not text.strip():
        return
    file, lines = files.last_mentioned(text) or files.default, text.split("\n")
    if is_hunk_form(text, files) and (edits := read_hunks(text, files, file)) is not None:
        yield _Proposal(_Form.EDIT, edits, text)
        return
    if file is None or has_hunk_marks(text, files):
        return
    done = 0
    numbered = list(numbered_in_prose(text, file))[-_MOST_BLOCKS:]
    runs = [one for one in code_runs(text, file.has_line) if not is_numbered(one[1])]
    if numbered:  # The lines that follow a numbered one belong to it.
        runs = [(at, code) for at, code in runs if len(code) * 2 >= len(file.text) > 0]
    found: list[tuple[int, list[Edit] | str]] = [*numbered, *runs[-_MOST_BLOCKS:]]
    for at, one in sorted(found, key=lambda one: one[0]):
        introduction, done = "\n".join(lines[done : at + (not isinstance(one, str))]), at + 1
        if isinstance(one, str):
            yield from _in_code(one, introduction, files, file)
        else:
            yield _Proposal(_Form.EDIT, one, introduction, is_numbered=True)
    if not found:
        yield from _last_resorts(text, file)


def _last_resorts(text: str, file: File) -> Iterator[_Proposal]:
    """A line in backticks, or a numbered line that reads like a sentence."""
    for span in list(INLINE_CODE.finditer(text))[-_MOST_BLOCKS:]:
        is_line = SIGN_OF_CODE.search(span[2]) and len(squeezed(span[2])) > 3
        if is_line and (edits := read_part(span[2], file)):
            yield _Proposal(_Form.INLINE_CODE, edits, "")
    if is_numbered(text) and "\n" not in text.strip() and (edits := read_numbered(text, file)):
        yield _Proposal(_Form.UNPLACED_CODE, edits, "", is_numbered=True)


def _ends_in_comment_or_string(text: str) -> bool:
    """What looks like a fence may be part of the program. Only its last lines are looked at."""
    text = text[-4096:]
    if "/*" not in text and 'R"' not in text:
        return False
    *_, last = lex(text + "\n")
    return last.kind != "space"
