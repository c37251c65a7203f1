"""What an answer makes of a broken project."""

import re
from collections.abc import Iterator, Mapping

from ...files.edits import edit_files
from ...llm.answers import read_edits
from ...llm.answers.envelope import final_text
from ...project.codebase import is_reserved
from ..equivalence.versions import DiffersError
from .projects import BrokenProject

_FILE_HEADER = re.compile(
    r"^(?:--- (.+)\n\+\+\+ (.+)|\*\*\* (?:Add File|Update File|Move to): *(.+)"
    r"|rename from .*\nrename to (.+))$",
    re.MULTILINE,
)
_DELETION = re.compile(
    r"^(?:\*\*\* Delete File:|deleted file mode |\+\+\+ /dev/null)", re.MULTILINE
)
# The name of a file on a line of its own, above its new text or a SEARCH block.
_BUILD_FILE_TITLE = re.compile(
    r"^[\W_]*(?:File: )?((?:GNU)?makefile|compile_commands\.json|CMakeLists\.txt)[\W_]*?\n"
    r"\s*(?:```|<{3,9} ?SEARCH)",
    re.MULTILINE | re.IGNORECASE,
)


def read_patched(task: BrokenProject, answer: str | None) -> Mapping[str, str | None] | None:
    """The new text of each file that `answer` edits, or None if it holds no edit that applies.

    Raises `DiffersError` if it names a file that the project does not have. The reader would pass
    over that part of it, and the rest might be paid.
    """
    files, true_files = task.files, task.project.codebase.files
    if not answer:
        return None
    if answer == task.fix_patch:
        return {path: text for path, text in true_files.items() if text != files.get(path)}
    text = final_text(answer)
    if _DELETION.search(text):
        raise DiffersError("deletes a file")
    for name in _named_files(text):
        if not any(f"/{path}".endswith(f"/{one}") for path in files for one in _meanings(name)):
            raise DiffersError(_about_new_file(_meanings(name)[-1]))
    place = task.error_path or task.first_source, task.error_line or 1
    if (edits := read_edits(files, answer, place)) is None:
        return None
    try:
        return edit_files({edit.path: files.get(edit.path, "") for edit in edits}, edits)
    except ValueError:  # Its edits overlap.
        return None


def differing_files(task: BrokenProject, patched: Mapping[str, str | None]) -> dict[str, str]:
    """Those that are not as under the true fix. Raises `DiffersError` for a new or a lost one."""
    true_files, differing = task.project.codebase.files, {}
    for path, text in {**task.files, **patched}.items():
        if text is None and path in true_files:
            raise DiffersError(f"deletes {path}")
        if text is not None and text != true_files.get(path):
            if path not in true_files:
                raise DiffersError(_about_new_file(path))
            differing[path] = text
    return differing


def _named_files(text: str) -> Iterator[str]:
    for names in _FILE_HEADER.findall(text):
        # `diff -u` may call the old file something else, so only the new one counts.
        yield next(filter(None, reversed(names))).partition("\t")[0].strip("`*\"' ")
    yield from _BUILD_FILE_TITLE.findall(text)


def _meanings(name: str) -> tuple[str, str]:
    return name.removeprefix("./"), re.sub("^[ab]/", "", name).removeprefix("./")


def _about_new_file(path: str) -> str:
    shown, parts = ascii(path[:100]), path.split("/")
    if not parts[0] or ".." in parts:
        return f"names {shown}, which is outside the project"
    if path != "." and (is_reserved(path) or parts[-1] == "CMakeLists.txt"):
        return f"edits the build: {shown}"
    return f"adds the file {shown}"
