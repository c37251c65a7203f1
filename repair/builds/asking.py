"""Asks a language model about a fault. It is shown no private file, and no value of the build's."""

import re
from collections.abc import Collection, Iterator, Sequence

from ...files.diff import differences
from ...files.edits import Edit, apply_edits, edit_files
from ...files.patch import file_patch
from ...judge.careful import careful_size
from ...llm.answers import read_edits
from ...perturb.breaks.changes.editing import line_end, line_start
from ...project.credentials import credentials_in_file
from ...syntax import lex
from ..language_model import TOO_LARGE, LanguageModel, token_edits
from .draft import Draft, read_source
from .explaining import Passage, declarations_that_matter, place_of_fault
from .faults import Fault, LinkFault
from .mending import Check, Remedy

_CONFIDENCE = 0.9
_LINES_AROUND, _LONGEST_PASSAGE, _LONGEST_CHANGE, _SHORTEST_SECRET = 25, 4000, 3000, 4
_QUESTION = """This project does not build.

{error}

{passages}

Mend this error with the smallest change that keeps what the authors meant. Do not undo their \
change, silence the compiler, or edit a file marked read-only. Answer with a unified diff, or with \
SEARCH/REPLACE blocks that each stand under their file's name."""


class Asking:
    """`private` are the files that git ignores or the build wrote. `advice` says why it gave up."""

    def __init__(self, model: LanguageModel, private: Collection[str]) -> None:
        self._model, self._private = model, private
        self.advice: str | None = None

    def __call__(self, fault: Fault | LinkFault, check: Check) -> Remedy | None:
        path, error = place_of_fault(fault)
        if path in self._private:
            self.advice = "The language model was not asked, since that file is private."
            return None
        draft = fault.draft
        passages = [one for one in _passages(fault) if one.path not in self._private]
        files = {
            _shown(one.path): draft.files[one.path] for one in passages if one.path in draft.own
        }
        listed = [_listing(draft, one) for one in passages] + self._changes(fault)
        secrets, values = self._secrets(draft, passages)
        said = f"{_shown(path)}:{error.line or ''}: error: {error.message}"
        question = _QUESTION.format(
            error=_without(said, values), passages=_without("\n\n".join(listed), secrets)
        )

        def judged(reply: str) -> Remedy | str:
            read = read_edits(files, reply, (_shown(path), error.line or 1))
            try:
                answered = edit_files(files, (one for one in read or () if one.path in files))
            except ValueError:
                answered = {}
            if not answered or any(one.path not in files for one in read or ()):
                return "That is no edit of the project's own files, as they are shown."
            top = path.partition("/")[0] if path in draft.own else min(draft.own).partition("/")[0]
            edits = [
                Edit(*span, text, f"{top}/{name}")
                for name, new in answered.items()
                for span, text in token_edits(files[name], new)
            ]
            why_not = _carelessness(fault, edits) or check(edits)
            return (
                _without(why_not, values)
                if why_not
                else Remedy(fault, edits, "language_model", "llm", _CONFIDENCE)
            )

        answer = self._model.converse(question, judged)
        self.advice = answer if isinstance(answer, str) else None
        return None if isinstance(answer, str) else answer

    def _changes(self, fault: Fault | LinkFault) -> list[str]:
        """What git shows of the name, in the files that may be shown."""
        name = fault.name if isinstance(fault, LinkFault) else fault.unknown
        for change in fault.history.touching(name) if name else ():
            public = (
                one
                for one in change
                if one.path in fault.draft.files and one.path not in self._private
            )
            patches = [file_patch(_shown(one.path), one.old, one.new) for one in public if one.old]
            # A line that was removed may have been removed for the secret in it.
            clean = (
                one
                for one in patches
                if name and name in one and not any(credentials_in_file("", one))
            )
            if text := "".join(clean)[:_LONGEST_CHANGE]:
                return [f"The authors' latest change:\n```diff\n{text}\n```"]
        return []

    def _secrets(self, draft: Draft, passages: Sequence[Passage]) -> tuple[set[str], set[str]]:
        """The credentials in what is shown; and with them, the values that a message may quote."""
        shown = {one.path for one in passages}
        secrets = {
            one.value for path in shown for one in credentials_in_file(path, draft.files[path])
        }
        defined = {
            flag.partition("=")[2]
            for step in draft.steps.values()
            for flag in step.flags
            if flag.startswith("-D")
        }
        texts = [*defined, *(draft.files[path] for path in self._private)]
        public = {word for path in shown for word in re.findall(r"\w+", draft.files[path])}
        values = {
            one.text.strip("\"'")
            for text in texts
            for one in lex(text)
            if one.kind in ("string", "number", "word")
        }
        return secrets, secrets | {one for one in values - public if len(one) >= _SHORTEST_SECRET}


def _passages(fault: Fault | LinkFault) -> Iterator[Passage]:
    if isinstance(fault, Fault):
        code = fault.draft.files[fault.path]
        start = end = fault.offset
        for _ in range(_LINES_AROUND):
            start, end = line_start(code, max(start - 1, 0)), line_end(code, end)
        yield Passage(fault.path, start, end)
    yield from declarations_that_matter(fault)


def _listing(draft: Draft, passage: Passage) -> str:
    code = draft.files[passage.path]
    text = code[line_start(code, passage.start) : line_end(code, max(passage.end - 1, 0))]
    line = code.count("\n", 0, passage.start) + 1
    mark = "" if passage.path in draft.own else " (read-only)"
    return (
        f"{_shown(passage.path)}, from line "
        f"{line}{mark}:\n```\n{text[:_LONGEST_PASSAGE].rstrip()}\n```"
    )


def _shown(path: str) -> str:
    return path.partition("/")[2]


def _without(text: str, values: Collection[str]) -> str:
    for value in sorted((one for one in values if one in text), key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "...", text)
    return text


def _carelessness(fault: Fault | LinkFault, edits: Sequence[Edit]) -> str | None:
    """Why an answer may not be taken, even if it builds."""
    for path in {one.path for one in edits}:
        old = fault.draft.files[path]
        new = apply_edits(old, (one for one in edits if one.path == path))
        undone = {
            line.strip()
            for change in fault.history.changes
            for one in change
            if one.path == path
            for line in set(one.old.split("\n")) - set(one.new.split("\n"))
        }
        for change in differences(old.split("\n"), new.split("\n")):
            before, after = "\n".join(change.lost), "\n".join(change.added)
            if careful_size(before, after, []) is None:
                return TOO_LARGE
            if any(len(line.strip()) > 1 and line.strip() in undone for line in change.added):
                return "That undoes the authors' change."
            if after.count("*)") > before.count("*)") or after.count("_cast") > before.count(
                "_cast"
            ):
                return "A cast only hides the error."
        was, now = (read_source(text, fault.draft.language_of(path)) for text in (old, new))
        macros = {one.name for one in now.macros} - {one.name for one in was.macros}
        bodies = [sum(bool(one.body) for one in each.outline.functions) for each in (was, now)]
        if bodies[1] > bodies[0] or any(not one.endswith("_SOURCE") for one in macros):
            return "That makes up a definition. Use what the project has."
    return None
