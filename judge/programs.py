"""A broken program with all that is known about it, and what an answer makes of it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from ..compiler import Toolchain, Unit
from ..compiler.flags import header_folders, parse_command
from ..llm.answers import read_answer
from ..project.context_references import headers_in
from ..schemas import Language, RepairforgeError, normalize_text, replace_line
from .execution import ProgramTest

ROW_COLUMNS = (
    *("language", "broken_code", "correct_code", "compile_command"),
    *("target_line", "target_text"),
)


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

    @classmethod
    def of_row(cls, row: Mapping[str, Any], headers: tuple[str, ...] = ()) -> "BrokenProgram":
        """`row` has `ROW_COLUMNS`."""
        return cls(
            *(row.get("id", ""), row["broken_code"], row["language"], row["correct_code"]),
            command=row["compile_command"],
            headers=headers,
            first_repair=(row["target_line"], row["target_text"]),
        )

    @classmethod
    def of_exported(cls, row: Mapping[str, Any], export: str | None = None) -> "BrokenProgram":
        """`row` is of an `rl` export, which lies in the folder `export` if that is known."""
        program = cls.of_row(row, headers_in(str(row.get("context") or ""), export))
        # A prompt that asks for every mistake is not answered by mending the first.
        asks_for_a_line = (row.get("target") or "line") == "line"
        return program if asks_for_a_line else program._replace(first_repair=None)

    def unit(self, toolchain: Toolchain) -> Unit:
        """An empty one, with the flags and headers that the program is compiled with."""
        unit = toolchain.unit("", self.language)
        if self.command is None:
            return unit
        _, flags = parse_command(self.command, self.language)
        headers = {folder.rpartition("/")[2]: folder for folder in (*unit.headers, *self.headers)}
        if missing := sorted(header_folders(flags) - headers.keys() - {"."}):
            raise RepairforgeError(
                f"The rows need the header folder {missing[0]}: pass --include DIR."
            )
        return Unit("", self.language, flags, tuple(headers.values()))


def apply_answer(program: BrokenProgram, reply: str) -> tuple[BrokenProgram, str] | None:
    """The program to judge against and its repair, or None if the reply cannot be read.

    Numbered lines answer only for a row's first error, so its other errors are undone in both.
    """
    code, fixed = normalize_text(program.code), program.fixed and normalize_text(program.fixed)
    program = program._replace(code=code, fixed=fixed)
    if reply == fixed:
        return program, reply
    if (answer := read_answer(code, reply)) is None:
        return None
    if not (answer.lines and program.first_repair and fixed):
        return program, answer.program
    line, text = program.first_repair
    mended = _mended_lines(code, fixed, line, text)
    still_broken = {line: code.split("\n")[line - 1]}
    program = program._replace(code=_joined(mended, still_broken))
    if {at: new.rstrip() for at, new in answer.lines.items()} == {line: text.rstrip()}:
        return program, fixed
    return program, _joined(mended, {**still_broken, **answer.lines})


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


def _joined(mended: list[_MendedLine], changed: Mapping[int, str]) -> str:
    return "\n".join(
        text
        for number, (own, following) in enumerate(mended)
        for text in (*([changed[number]] if number in changed else own), *following)
    )
