"""The compiler's notes that a model reads: those that point into the program."""

from collections.abc import Sequence
from itertools import takewhile

from ...compiler.diagnostics import Kind, ParsedDiagnostic, parse, read_error
from ...schemas import Diagnostic, Language

# The notes of these errors say nothing that the message and the brackets do not, and they are most
# errors. Leaving them unread lets a corpus be made without asking the compiler for them.
_SELF_EXPLAINING = frozenset({
    Kind.STRAY_CHARACTER, Kind.UNCLOSED_QUOTE, Kind.INVALID_SUFFIX, Kind.EXPECTED, Kind.MISSING,
    Kind.ELSE_WITHOUT_IF, Kind.HEADER_NOT_FOUND, Kind.UNKNOWN_DIRECTIVE, Kind.UNDECLARED,
    Kind.UNDECLARED_SCOPE, Kind.UNDECLARED_FUNCTION, Kind.UNKNOWN_TYPE, Kind.NO_MEMBER,
    Kind.NOT_IN_NAMESPACE, Kind.NOT_A_STRUCT, Kind.INVALID_OPERANDS, Kind.NO_MATCHING_OPERATOR,
    Kind.NOT_ASSIGNABLE, Kind.NEEDS_LVALUE, Kind.NOT_SUBSCRIPTABLE,
})  # fmt: skip
_MOST_NOTES = 3


def needs_notes(code: str, language: Language, error: Diagnostic) -> bool:
    """An error inside a macro always does, because only a note says where the macro was used."""
    return parse(error, language).kind not in _SELF_EXPLAINING or _is_in_macro(code, error.line)


def notes_in(output: str | None, language: Language) -> Sequence[Diagnostic]:
    """The notes of the first error in a row's `compiler_output`."""
    error = read_error(output, language) if output else None
    return error.notes if error else ()


def choose_notes(
    code: str, language: Language, error: Diagnostic, notes: Sequence[Diagnostic]
) -> tuple[Diagnostic, list[ParsedDiagnostic]]:
    """The error and the notes to read. An error inside a macro moves to where that was used."""
    placed = [parse(note, language) for note in dict.fromkeys(notes) if note.line]
    if not placed or not needs_notes(code, language, error):
        return error, []
    uses = list(takewhile(lambda note: note.kind == Kind.MACRO_EXPANSION, placed))
    if uses and _is_in_macro(code, error.line):
        use = uses[-1]
        definition = parse(Diagnostic(error.line, error.column, use.message), language)
        error, placed = Diagnostic(use.line, use.column, error.message), placed[len(uses) :]
        placed.insert(0, definition)
    return error, placed[:_MOST_NOTES]


def _is_in_macro(code: str, line: int | None) -> bool:
    *above, text = code.split("\n")[: line or 1]
    return text.lstrip().startswith("#") or (bool(above) and above[-1].endswith("\\"))
