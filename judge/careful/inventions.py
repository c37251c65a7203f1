"""Changes that satisfy the compiler by making something up, or by defeating its check."""

import re
from collections.abc import Sequence

from ...compiler.diagnostics import ParsedDiagnostic
from ...compiler.kinds import Kind
from ...syntax.symbols import Alias, Function, Symbol, Variable
from ...syntax.words import BASIC_TYPES, C_LIBRARY_TYPES, RESERVED
from ..reading import Program
from .needed import Change
from .tokens import letters
from .words import TYPE_WORDS, is_alike

_WRITES = frozenset(("=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<=", ">>=", "++", "--"))
_CONSTANTS = frozenset(("nullptr", "NULL", "true", "false"))
# What other languages, or a slip of the hand, write for a constant.
_LIKE_CONSTANTS = frozenset(("null", "nullptr", "nil", "none", "true", "false", "o", "l"))
_SAME_JOB = [
    frozenset(names.split())
    for names in (
        "size length len count", "push push_back append add insert enqueue", "pop pop_back dequeue",
        "front top peek", "erase remove", "empty isempty is_empty", "count contains find",
    )
]  # fmt: skip
_CONTROLS = ("if", "for", "while", "switch")
_CASTS = ("reinterpret_cast", "const_cast", "static_cast")
_ASSERTIONS = ("static_assert", "_Static_assert")


def invents(
    broken: Program, repaired: Program, mended: Sequence[tuple[Change, ParsedDiagnostic]]
) -> bool:
    changes = [change for change, _ in mended]
    return (
        _declares_without_grounds(broken, repaired, changes)
        or any(_replaces_a_name(broken, repaired, change) for change in changes)
        or any(_defeats_the_check(repaired, *one) for one in mended)
    )


def _declares_without_grounds(broken: Program, repaired: Program, changes: list[Change]) -> bool:
    """Whether it declares a name that the author used only as a misspelled name is used."""
    added = {token.start for change in changes for token in change.added}
    inserted = {token.start for change in changes if not change.lost for token in change.added}
    for macro in repaired.macros:
        if macro.name_token.start in added and _is_new(macro.name, broken, repaired):
            is_type = macro.body and TYPE_WORDS.issuperset(token.text for token in macro.body)
            if not (_is_a_size(macro.name, repaired) or (is_type and _recurs(macro.name, broken))):
                return True
    for one in repaired.outline.symbols:
        is_added = repaired.tokens[one.index].start in added and _is_new(one.name, broken, repaired)
        # A type before an assignment turns it into a declaration.
        is_given_a_type = (
            isinstance(one, Variable)
            and bool(one.type)
            and all(repaired.tokens[at].start in inserted for at in one.type)
        )
        if (is_added or is_given_a_type) and not _has_grounds(one, broken, repaired):
            return True
    return False


def _is_new(name: str, broken: Program, repaired: Program) -> bool:
    """A declaration that has moved, or been respelled to match its uses, is the author's own."""
    declared = {one.name for one in broken.outline.symbols}
    is_respelled = any(is_alike(name, old) for old in declared if old not in repaired.names)
    return 0 < broken.names[name] < repaired.names[name] and not is_respelled


def _recurs(name: str, broken: Program) -> bool:
    """A slip is seldom made twice, and not more often than the right word is written."""
    return broken.names[name] > 1 and not any(
        len(name) > 2 and count > broken.names[name] and _is_slip(name, other)
        for other, count in broken.names.items()
    )


def _is_slip(name: str, other: str) -> bool:
    return name.lower() == other.lower() or sorted(name) == sorted(other)


def _is_a_size(name: str, program: Program) -> bool:
    declarators = (one.span for one in program.outline.variables)
    return any(
        program.text(at) == name and program.text(at - 1) == "["
        for span in declarators
        for at in span
        if "=" not in program.cursor.texts[span.start : at]
    )


def _has_grounds(symbol: Symbol, broken: Program, repaired: Program) -> bool:
    if isinstance(symbol, Function):  # The linker checks a whole program's prototypes.
        namesakes = (one for one in repaired.outline.functions if one.name == symbol.name)
        return repaired.has_main or any(one.body for one in namesakes)
    if not isinstance(symbol, Variable):
        return isinstance(symbol, Alias) and _recurs(symbol.name, broken)
    # The name may also be that of another function's variable, whose uses say nothing of this one.
    text, uses = repaired.text, [at for at, meant in repaired.uses.items() if meant is symbol]
    has_authors_value = repaired.names[symbol.name] <= broken.names[symbol.name]
    if len(uses) + has_authors_value < 2 or not _recurs(symbol.name, broken):
        return _is_a_size(symbol.name, repaired)
    is_number = (BASIC_TYPES | C_LIBRARY_TYPES).issuperset(map(text, symbol.type))
    if not is_number or text(symbol.index + 1) == "[" or symbol.place == "parameter":
        return True
    writes = [
        at for at in uses if text(at + 1) in _WRITES or text(at - 1) in ("&", ">>", "++", "--")
    ]
    is_read = any(text(at + 1) != "=" for at in uses)
    return is_read and (bool(writes) or has_authors_value or _is_a_size(symbol.name, repaired))


def _replaces_a_name(broken: Program, repaired: Program, change: Change) -> bool:
    """By a constant, or by a name that nothing in the program speaks for."""
    added = [token.text for token in change.added]
    new_names = [one for one in added if one.isidentifier() and one not in _CONSTANTS]
    for at, token in enumerate(change.lost):
        name = token.text
        is_name = token.kind == "word" and name not in RESERVED["cpp"] and not token.in_directive
        if not is_name or repaired.names[name] >= broken.names[name]:
            continue
        if name in letters("".join(added)) or any(is_alike(name, one) for one in added):
            continue
        if not new_names:
            is_constant = any(one.kind != "punctuation" for one in change.added)
            if is_constant and name.lower() not in _LIKE_CONSTANTS:
                return True
            continue
        is_called = [*(one.text for one in change.lost), change.following][at + 1] == "("
        is_founded = _is_founded_call if is_called else _is_founded_operand
        if not any(is_founded(name, other, broken) for other in new_names):
            return True
    return False


def _is_founded_call(name: str, other: str, broken: Program) -> bool:
    is_own_and_unused = broken.names[other] == 1 and any(
        one.name == other != "main" for one in broken.outline.functions
    )
    short, long = sorted((name.lower(), other.lower()), key=len)
    is_abbreviation = len(short) > 2 and re.match(".*".join(map(re.escape, short[:40])), long)
    shares_job = any({name.lower(), other} <= names for names in _SAME_JOB)
    return bool(is_own_and_unused or is_abbreviation or shares_job or other in _CONTROLS)


def _is_founded_operand(name: str, other: str, broken: Program) -> bool:
    """Any name of the program's will do, unless the lost one is plainly a slip of another."""
    if (
        other in RESERVED["cpp"]
        or other == "std"
        or name in {one.name for one in broken.outline.symbols}
    ):
        return True
    declared = (one.name for one in broken.outline.variables)
    is_slip = len(name) > 3 and any(len(one) > 3 and is_alike(name, one) for one in declared)
    return other in broken.names and not is_slip


def _defeats_the_check(repaired: Program, change: Change, error: ParsedDiagnostic) -> bool:
    """A failing assertion is changed, or a cast hides the misuse of a pointer."""
    added, start = [token.text for token in change.added], change.undo.start
    if re.search(r"static.?assert", error.message, re.IGNORECASE):
        spans = (repaired.cursor.bracketed(at + 1) for at in repaired.where(*_ASSERTIONS))
        return any(start in range(*repaired.extent(span)) for span in spans)
    text = " ".join(added)
    is_cast = re.search(r"\( (?:\w+ |:: )+[* ]*\)", text) and not change.lost and text[0] in "()"
    is_function_cast = len(added) == 2 and added[0] in BASIC_TYPES and added[1] == "("
    if not (is_cast or is_function_cast or set(added) & set(_CASTS)):
        return False
    types = " ".join(one for one in error.quoted if len(one) > 2 and not one.startswith("operator"))
    is_about_pointer = error.kind in (Kind.POINTER_COMPARED_WITH_INTEGER, Kind.DISCARDS_CONST)
    is_about_pointer |= bool(re.search(r"[*\[]", types)) or "pointer" in error.message
    return is_about_pointer and not re.search(r"(?:from|type) .void ?\*", error.message)
