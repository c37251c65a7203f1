"""The records that pass between stages."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Language = Literal["c", "cpp"]
Action = Literal["delete", "insert", "replace"]
SPLITS = ("train", "validation", "test")


@dataclass(frozen=True, kw_only=True, slots=True)
class Program:
    """A program that is expected to compile."""

    id: str
    code: str
    language: Language
    problem: str | None = None
    source: str = ""
    license: str | None = None
    split: str | None = None
    metadata: str | None = None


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


class Diagnostic(NamedTuple):
    """A first error. `line` is None when nothing ties it to a line of the program."""

    line: int | None
    column: int | None
    message: str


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
