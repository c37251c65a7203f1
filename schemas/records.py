"""The records that pass between stages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Language = Literal["c", "cpp"]
Action = Literal["delete", "insert", "replace"]
SPLITS = ("train", "validation", "test")


@dataclass(frozen=True, kw_only=True, slots=True)
class Program:
    """A program that is expected to compile.

    One from a project has all of its compiler's `flags`, and the `headers` that they name: folders
    on this machine. `editable` has the start and end in `code` of each span where edits may fall.
    `cut_from` names its file in an unfinished corpus, and where its functions start in that file.
    In a real pair, `code` is the author's fix of `broken`.
    """

    id: str
    code: str
    language: Language
    problem: str | None = None
    source: str = ""
    license: str | None = None
    split: str | None = None
    metadata: str | None = None
    broken: str | None = field(default=None, repr=False)
    flags: tuple[str, ...] | None = field(default=None, repr=False)
    headers: tuple[str, ...] = field(default=(), repr=False)
    editable: tuple[tuple[int, int], ...] | None = field(default=None, repr=False)
    cut_from: tuple[str, int] | None = field(default=None, repr=False)

    @property
    def own_code(self) -> str:
        """The code less what it shares with other programs that were cut from its file."""
        if self.editable is None:
            return self.code
        return "".join(self.code[start:end] for start, end in self.editable)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Program":
        """The inverse of `dataclasses.asdict`, after JSON has made lists of the tuples."""
        return cls(**{name: _as_tuples(value) for name, value in stored.items()})


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


@dataclass(frozen=True, slots=True)
class Drop:
    """An input record that gives no rows, and why."""

    id: str
    reason: str
    message: str = ""
    source: str = ""


class Edit(NamedTuple):
    """One change. `line` and `column` (in characters) give its place in the broken program."""

    module: str
    action: Action
    line: int
    column: int
    before: str
    after: str


@dataclass(frozen=True)
class Diagnostic:
    """A first error. `line` is None when nothing ties it to a line of the program.

    Two are equal if they have the same place and message, whatever a subclass adds.
    """

    line: int | None
    column: int | None
    message: str

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Diagnostic):
            return NotImplemented
        return (self.line, self.column, self.message) == (other.line, other.column, other.message)

    def __hash__(self) -> int:
        return hash((self.line, self.column, self.message))


@dataclass(frozen=True, kw_only=True, slots=True)
class Example:
    """One row of a corpus. `columns.py` says what each field means."""

    id: str
    program_id: str
    problem: str | None
    source: str
    license: str | None
    language: Language
    correct_code: str
    broken_code: str
    error_line: int
    error_column: int | None
    error_message: str
    error_class: str
    target_line: int
    target_text: str
    variant_id: str
    step: int
    compiles_after_fix: bool
    edits: tuple[Edit, ...]
    compiler: str
    compile_command: str
    origin: str = "synthetic"
    compiler_output: str | None = None
    pseudocode: tuple[str, ...] | None = None
    metadata: str | None = None
