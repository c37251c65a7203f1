"""The Arrow schema of a corpus. Corpora from every release concatenate, so it does not change."""

from collections.abc import Sequence

import pyarrow as pa

from .records import Example

_TEXT, _NUMBER = pa.string(), pa.int32()
_EDIT = pa.struct(
    {
        "module": _TEXT,
        "action": _TEXT,
        "line": _NUMBER,
        "column": _NUMBER,
        "before": _TEXT,
        "after": _TEXT,
    }
)

COLUMNS: dict[str, tuple[pa.DataType, str]] = {
    "id": (_TEXT, "A hash of the language and both programs, the same on every run."),
    "program_id": (_TEXT, "The input's id, or a file's path below its source folder."),
    "problem": (_TEXT, "The task that the program solves, if known. No problem is in two splits."),
    "source": (_TEXT, "The name of the file, folder or data set that the program came from."),
    "license": (_TEXT, "The program's licence, if known."),
    "language": (_TEXT, "`c` or `cpp`."),
    "correct_code": (_TEXT, "The author's program, spacing and comments kept. It compiles."),
    "broken_code": (_TEXT, "The program with `edits` applied. It does not compile."),
    "error_line": (
        _NUMBER,
        "The first error's line; for one in a header, the line that led there.",
    ),
    "error_column": (_NUMBER, "Its column in bytes, from 1; null if the compiler gives none."),
    "error_message": (_TEXT, "All of the compiler's text after `error: `."),
    "error_class": (_TEXT, "The message less its names, types, numbers and hints."),
    "target_line": (_NUMBER, "The line of `broken_code` to replace: the earliest that is a cause."),
    "target_text": (
        _TEXT,
        "What replaces it: one or more lines of `correct_code`; empty if a real fix removes it.",
    ),
    "variant_id": (_TEXT, "The chain of repairs that the row belongs to."),
    "step": (_NUMBER, "The row's place in that chain, from 0."),
    "compiles_after_fix": (pa.bool_(), "Whether this repair leaves a program that compiles."),
    "edits": (
        pa.list_(_EDIT),
        "The edits present in `broken_code`: `module`, `action`, `line`, `column` (in characters), "
        "`before` and `after`.",
    ),
    "compiler": (_TEXT, "The compiler and its version."),
    "compile_command": (
        _TEXT,
        "Given `broken_code` on stdin under `LC_ALL=C.UTF-8`, it reports this error first; "
        "given `correct_code`, none.",
    ),
    "origin": (_TEXT, "`synthetic`, `real` or `translator`."),
    "compiler_output": (_TEXT, "The compiler's whole output, if asked for; else null."),
    "pseudocode": (pa.list_(_TEXT), "Pseudocode for each line of `broken_code`, or null."),
    "metadata": (_TEXT, "Input columns that were kept on request, as JSON, or null."),
}

SCHEMA = pa.schema({name: kind for name, (kind, _) in COLUMNS.items()})


def to_table(examples: Sequence[Example]) -> pa.Table:
    """Examples as a table with the corpus schema."""
    return pa.table({name: [getattr(row, name) for row in examples] for name in COLUMNS}, SCHEMA)
