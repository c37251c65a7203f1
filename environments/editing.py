"""What an edit makes of a project's texts. It changes files that exist, and nothing else."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz, process

from ..files.diff import differences
from ..files.edits import edit_files
from ..files.patch import PatchError, apply_patch
from ..files.program_text import refusal
from ..llm.answers.files import Files as NamedFiles
from ..llm.answers.hunks import has_hunk_marks, read_hunks
from ..project.codebase import is_reserved
from .arguments import BadCallError
from .browsing import Files, file_named, lines_of, numbered, plain_path
from .output import shortened

_CONTEXT, _MOST_SHOWN, _MOST_PLACES, _LONGEST_LINE = 2, 12, 8, 200
_LINE_NUMBER = re.compile(r"^ *\d+: ?", re.MULTILINE)
_FILLED_LINE = re.compile(r"\S(?:.*\S)?")
_FENCED = re.compile(r"\s*(`{3,})\w*\n(.*\n)\1\s*", re.DOTALL)
_TARGET = re.compile(r"^(?:--- .+\n\+\+\+ |\*\*\* Update File:)(.+)", re.MULTILINE)
_NOT_IN_PLACE = re.compile(
    r"^(?:\*\*\* (?:Add File|Delete File|Move to):|(?:new|deleted) file mode |(?:rename|copy) from "
    r"|(?:---|\+\+\+) /dev/null)",
    re.MULTILINE,
)


def replaced(files: Files, path: str, old: str, new: str) -> dict[str, str]:
    text = files[path := _editable(files, path)]
    if not old.strip() and text.strip():
        raise BadCallError(
            "old_text is empty. To insert text, give a line beside the place as old_text, "
            "and repeat that line in new_text."
        )
    places = [found.span() for found in re.finditer(re.escape(old), text)]
    if not places:
        places = list(_places_but_for_spacing(text, old))
        # The file keeps its own indentation and line end around the place.
        new = new.strip() if places else new
    if not places:
        raise BadCallError(f"old_text is not in {path}. {_nearest(text, old)}")
    if len(places) > 1:
        lines = dict.fromkeys(text.count("\n", 0, at) + 1 for at, _ in places[:_MOST_PLACES])
        raise BadCallError(
            f"old_text occurs {len(places)} times in {path}, on lines "
            f"{', '.join(map(str, lines))}{', ...' * (len(places) > _MOST_PLACES)}. "
            "Add a line or two around it, so that it occurs once."
        )
    start, end = places[0]
    return _checked(files, {path: text[:start] + new + text[end:]})


def patched(files: Files, patch: str) -> dict[str, str]:
    """It takes the forms that the judge does, with any line numbers."""
    if why := refusal(patch):
        raise BadCallError(f"The patch cannot be read: {why}.")
    patch = fenced[2] if (fenced := _FENCED.fullmatch(patch)) else patch.removesuffix("\n") + "\n"
    if _NOT_IN_PLACE.search(patch):
        raise BadCallError("Files cannot be added, deleted or renamed. Edit those that exist.")
    for name in _TARGET.findall(patch):
        name = name.partition("\t")[0].strip().strip('"')
        _editable(files, name if name in files else re.sub("^[ab]/", "", name))
    named = NamedFiles(files, None)
    if not has_hunk_marks(patch, named):
        raise BadCallError(
            "That is not a unified diff. Write --- a/PATH, +++ b/PATH and @@ on a line each, then "
            "the lines, each after a space, a - or a +. Or use edit_file."
        )
    edits = read_hunks(patch, named, named.only)
    try:
        if edits is not None:
            return _checked(files, edit_files(files, edits))
        apply_patch(files, patch)  # It has the better message.
        why = "It changes no line."
    except PatchError as error:
        why = str(error)
    except (KeyError, ValueError):
        why = "Its hunks overlap, or name a file that does not exist."
    raise BadCallError(
        f"Nothing was applied. {why} Quote the lines as read_file now shows them, or use edit_file."
    )


def report(files: Files, texts: Files) -> str:
    """The new lines with their numbers, which saves the model a read."""
    parts = []
    for path, text in sorted(texts.items()):
        lines, shown = lines_of(text), dict[str, None]()
        for one in differences(lines_of(files[path]), lines):
            around = numbered(lines, one.new.start + 1 - _CONTEXT, one.new.stop + _CONTEXT)
            shown |= dict.fromkeys(shortened(line, _LONGEST_LINE) for line in around)
        kept = [*shown][:_MOST_SHOWN] + ["[...]"] * (len(shown) > _MOST_SHOWN)
        parts.append("\n".join([f"Edited {path}:", *kept]))
    return "\n".join(parts)


def _editable(files: Files, path: str) -> str:
    if (plain := plain_path(path)) and is_reserved(plain):
        raise BadCallError("The build's own files cannot be changed. Mend the code.")
    return file_named(files, path)


def _checked(files: Files, texts: Files) -> dict[str, str]:
    changed = {path: text for path, text in texts.items() if text != files[path]}
    if not changed:
        raise BadCallError("That changes nothing: the new text is the same as the old.")
    for path, text in changed.items():
        if why := refusal(text):
            raise BadCallError(f"{path} was not changed: {why}.")
    return changed


def _places_but_for_spacing(text: str, old: str) -> Iterator[tuple[int, int]]:
    """Where whole lines are those of `old`, from their first word to their last."""
    lines = list(_FILLED_LINE.finditer(text))
    have = [line[0].split() for line in lines]
    wanted = [line.split() for line in _FILLED_LINE.findall(old)]
    for at, line in enumerate(have):
        if [line] == wanted[:1] and have[at : at + len(wanted)] == wanted:
            yield lines[at].start(), lines[at + len(wanted) - 1].end()


def _nearest(text: str, old: str) -> str:
    if all(map(_LINE_NUMBER.match, old.strip("\n").split("\n"))):
        return "Leave out the line numbers that read_file adds."
    lines, wanted = lines_of(text), [one.strip()[:_LONGEST_LINE] for one in old.strip().split("\n")]
    longest = max(wanted, key=len)
    stripped = [line.strip()[:_LONGEST_LINE] for line in lines]
    if not (found := process.extractOne(longest, stripped, scorer=fuzz.ratio, score_cutoff=50)):
        return "Read the file again, and copy the text exactly."
    first = found[2] + 1 - wanted.index(longest)
    shown = numbered(lines, first - 1, first + min(len(wanted), _MOST_SHOWN))
    return "\n".join(["The nearest lines are:", *shown])
