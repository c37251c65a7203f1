"""A broken program with all that is known about it, and what an answer makes of it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from ..compiler import CompilerFailedError, Toolchain, Unit
from ..files.diff import differences
from ..files.program_text import refusal
from ..llm.answers import read_answer
from ..project.context_references import headers_in
from ..project.stored_commands import stored_unit
from ..schemas import Language, normalize_text, replace_line
from .execution import ProgramTest
from .mistakes import Mistake, fix_nearest_to, mistakes_of, tried

ROW_COLUMNS = (
    *("language", "broken_code", "correct_code", "compile_command"),
    *("target_line", "target_text"),
)
_WORD_OR_MARK = re.compile(r"\w+|\S")


class BrokenProgram(NamedTuple):
    """A broken program, and its author's own fix if that is known.

    A corpus row also has its untrusted `command`, the `headers` for that, and a `first_repair`: the
    line and text that mend its first error. `link` counts only where no fix is known.
    """

    id: str
    code: str
    language: Language
    fixed: str | None = None
    tests: tuple[ProgramTest, ...] = ()
    link: bool = True
    command: str | None = None
    headers: tuple[str, ...] = ()
    first_repair: tuple[int, str] | None = None
    error_line: int = 1
    mistakes: tuple[Mistake, ...] = ()

    @classmethod
    def of_row(cls, row: Mapping[str, Any], headers: tuple[str, ...] = ()) -> "BrokenProgram":
        """`row` has `ROW_COLUMNS`."""
        return cls(
            *(row.get("id") or "", row["broken_code"], row["language"], row["correct_code"]),
            command=row["compile_command"],
            headers=headers,
            first_repair=(row["target_line"], row["target_text"]),
            error_line=row.get("error_line") or 1,
            mistakes=mistakes_of(row),
        )

    @classmethod
    def of_exported(cls, row: Mapping[str, Any], export: str | None = None) -> "BrokenProgram":
        """`row` is of an `rl` export, which lies in the folder `export` if that is known."""
        program = cls.of_row(row, headers_in(str(row.get("context") or ""), export))
        # A prompt that asks for every mistake is not answered by mending the first.
        return program if _asks_for_a_line(row) else program._replace(first_repair=None)

    def unit(self, toolchain: Toolchain) -> Unit:
        """An empty one, with the flags and headers that the program is compiled with."""
        if self.command is None:
            return toolchain.unit("", self.language)
        return stored_unit(self.command, self.language, self.headers, toolchain)


def is_exported_row(row: Mapping[str, Any]) -> bool:
    """Whether it has `ROW_COLUMNS`, with values that `export` could have written."""
    texts = (row.get(name) for name in ROW_COLUMNS if name != "target_line")
    return (
        all(isinstance(text, str) for text in texts)
        and row["language"] in ("c", "cpp")
        and isinstance(line := row.get("target_line"), int)
        and (not _asks_for_a_line(row) or 1 <= line <= row["broken_code"].count("\n") + 1)
    )


def _asks_for_a_line(row: Mapping[str, Any]) -> bool:
    return (row.get("target") or "line") == "line"


class WholeProgram(str):
    """An answer that is known to be the repaired program, and so is not read as a reply."""

    __slots__ = ()


class Reading(NamedTuple):
    """What an answer makes of a program, or None if it cannot be read."""

    program: BrokenProgram
    repaired: str | None


def readings_of(
    program: BrokenProgram, reply: str | None, compiles: Callable[[str], bool]
) -> Iterator[Reading]:
    """One repair, in each setting where it may be judged. It is right if it is right in one.

    An answer for a row's first error is judged with the other mistakes undone, and as it stands.
    A row may hide mistakes that compile, which an answer is free to mend or to leave.
    """
    code, fixed = normalize_text(program.code), program.fixed and normalize_text(program.fixed)
    program = program._replace(code=code, fixed=fixed)
    repaired = _repaired(program, reply)
    if repaired is None or repaired == fixed or not fixed:
        yield Reading(program, repaired)
        return
    if program.first_repair:
        yield _with_other_mistakes_undone(program, repaired, fixed, *program.first_repair)
    if not program.first_repair or replace_line(code, *program.first_repair) != fixed:
        yield Reading(program, repaired)
    if len(program.mistakes) > 1:
        with suppress(CompilerFailedError):
            mistakes = tried(code, program.mistakes, compiles)
            nearest = fix_nearest_to(repaired, code, mistakes)
            if nearest not in (fixed, code):
                yield Reading(program._replace(fixed=nearest), repaired)


def _repaired(program: BrokenProgram, reply: str | None) -> str | None:
    """The answers that `export` writes are taken as they are, whatever a comment in them says."""
    if not reply or reply == program.fixed:
        return reply or None
    if isinstance(reply, WholeProgram):
        return None if refusal(reply) else normalize_text(reply)
    if program.first_repair and reply == "{}: {}".format(*program.first_repair):
        return replace_line(program.code, *program.first_repair)
    return read_answer(program.code, reply, program.error_line)


def _with_other_mistakes_undone(
    program: BrokenProgram, repaired: str, fixed: str, line: int, text: str
) -> Reading:
    code = program.code
    mended, old = _mended_lines(code, fixed, line, text), code.split("\n")
    shown = program._replace(code=_joined(mended, {line: [old[line - 1]]}))
    if repaired.rstrip("\n") == replace_line(code, line, text).rstrip("\n"):
        return Reading(shown, fixed)
    new, changed = repaired.split("\n"), {line: [old[line - 1]]}
    for one in differences(*([_unspaced(row) for row in lines] for lines in (old, new))):
        added = new[one.new.start : one.new.stop]
        changed |= {number + 1: [] for number in one.old}
        if one.old:
            changed[one.old.start + 1] = added
        else:
            mended[one.old.start].following.extend(added)
    return Reading(shown, _joined(mended, changed))


def _unspaced(line: str) -> str:
    """The same for any layout of the line, though `return0` is not `return 0`."""
    return " ".join(_WORD_OR_MARK.findall(line))


class _MendedLine(NamedTuple):
    """What the fix has for one line of the broken program, and the lines that it adds after it."""

    own: list[str]
    following: list[str]


def _mended_lines(code: str, fixed: str, line: int, text: str) -> list[_MendedLine]:
    """By line number. Line 0 has only what the fix adds at the top."""
    partly, wholly = replace_line(code, line, text).split("\n"), fixed.split("\n")
    extra = text.count("\n")
    numbers = [*range(line), *[line] * extra, *range(line, len(partly) - extra + 1)]
    mended = [_MendedLine([], []) for _ in range(numbers[-1] + 1)]
    for block in Levenshtein.opcodes(partly, wholly):
        added = wholly[block.dest_start : block.dest_end]
        if block.tag == "insert":
            mended[numbers[block.src_start]].following.extend(added)
        else:
            for at, new in enumerate(added, block.src_start + 1):
                mended[numbers[at]].own.append(new)
    return mended


def _joined(mended: list[_MendedLine], changed: Mapping[int, list[str]]) -> str:
    return "\n".join(
        text
        for number, (own, following) in enumerate(mended)
        for text in (*changed.get(number, own), *following)
    )
