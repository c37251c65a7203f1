"""Compares functions' bodies, and finds what object code must be able to show of each change.

Equal object code proves nothing about a statement that leaves none: one in a template, in a branch
that is never taken, in a macro that is switched off, or whose result is never used.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...files.diff import differences
from ...files.edits import Edit
from ...syntax.words import BASIC_TYPES
from ..reading import Program
from .interface import Item
from .spelling import ASSIGNMENTS, Word, texts
from .statements import OPENS_BLOCK, Statement, body_of
from .versions import DiffersError, Versions

_DEAD_STORE = "{ int __dead = 0; __dead = __dead + 1; }"
_LITERALS = ("number", "character", "string")


class Probe(NamedTuple):
    """Edits that must change `program`'s object code, or else it cannot vouch for `line`."""

    program: Program
    edits: tuple[Edit, ...]
    line: int


def compare_bodies(versions: Versions, was: Item, now: Item) -> list[Probe] | None:
    """None if they are spelled alike. Raises `DiffersError`."""
    fixed, repaired = versions.fixed, versions.repaired
    theirs = body_of(versions.speller(fixed), was.node)
    ours = body_of(versions.speller(repaired), now.node)
    changes = differences([one.key for one in theirs], [one.key for one in ours])
    if not changes:
        return None
    if was.node in fixed.in_templates:
        raise DiffersError(f"changes the template {was.name}")
    probes: list[Probe] = []
    for change in changes:
        lost, added = (
            theirs[change.old.start : change.old.stop],
            ours[change.new.start : change.new.stop],
        )
        if any(one.region != was.region for one in (*lost, *added)):
            raise DiffersError(f"changes code under a conditional or a pragma in {was.name}")
        probes += _of_changed_words(versions, lost, added)
        for one in lost:
            if name := _write_only_variable(fixed, was, one, theirs):
                raise DiffersError(f"changes what is stored in {name}, which is never read")
            # The author's unused variable may move, and one that was never shown may go.
            is_free = one.declares and one.declares not in versions.broken.names
            if not is_free and not _has_only_moved(one, ours):
                probes += _of_statement(fixed, was, one)
        for one in added:
            is_new = len(added) > len(lost) and not _has_only_moved(one, theirs)
            if _is_unused(repaired, now, one) if one.declares else is_new:
                probes += [] if _has_only_moved(one, theirs) else _of_statement(repaired, now, one)
    return probes


def _has_only_moved(statement: Statement, others: Sequence[Statement]) -> bool:
    words = texts(statement.words)
    return bool(statement.declares) and any(texts(one.words) == words for one in others)


def _write_only_variable(
    program: Program, function: Item, statement: Statement, body: Sequence[Statement]
) -> str | None:
    """The local number that `statement` assigns, if only its own assignments read it."""
    name = _assigned(statement)
    span = range(function.node.start, function.node.end)
    declared = [one for one in program.outline.variables if one.name == name and one.index in span]
    if len(declared) != 1 or declared[0].place != "local" or len(declared[0].specifiers) > 0:
        return None
    is_number = BASIC_TYPES.issuperset(map(program.text, declared[0].type))
    if (
        not is_number
        or declared[0].span.start != declared[0].index
        or "(" in texts(statement.words)
    ):
        return None
    users = (one for one in body if name in texts(one.words) and one.declares != name)
    return name if all(_assigned(one) == name for one in users) else None


def _assigned(statement: Statement) -> str | None:
    first, second, *_ = (*texts(statement.words), "", "")
    if first in ("++", "--"):
        return second
    return first if second in ASSIGNMENTS else None


def _is_unused(program: Program, function: Item, statement: Statement) -> bool:
    span = range(function.node.start, function.node.end)
    return len(list(program.uses_in(span, statement.declares))) == 1


def _of_statement(program: Program, function: Item, statement: Statement) -> Iterator[Probe]:
    """Deletes it. A variable that is used goes with the rest of its block."""
    node, line = statement.node, program.tokens[statement.words[0].at].line
    if texts(statement.words) == OPENS_BLOCK or statement.words[0].text == "using":
        return
    span = range(node.start, node.end)
    if node.form in ("block", "scope"):  # A label.
        span = range(statement.words[0].at, statement.words[-1].at + 1)
    elif statement.declares and not _is_unused(program, function, statement):
        span = range(node.start, statement.block.children[-1].end)
    elif statement.declares and node.declaration and len(node.declaration.declarators) > 1:
        raise DiffersError(f"adds, drops or changes the unused variable {statement.declares}")
    # An empty body would change the shape of a loop, and so the code. A dead store keeps it.
    is_body = statement.block.form == "control"
    is_alone = is_body or (len(statement.block.children) == 1 and statement.block.form == "block")
    filler = _DEAD_STORE if is_alone and node.form == "simple" else ";"
    if statement.words[0].text == "return":  # Without it, `main` would still return.
        filler = "__builtin_trap();"
    edits = (Edit(*program.extent(at), filler * (at == span.start)) for at in span)
    yield Probe(program, tuple(edits), line)


def _of_changed_words(
    versions: Versions, lost: Sequence[Statement], added: Sequence[Statement]
) -> Iterator[Probe]:
    """A macro may drop an argument. If a stray character there is an error, it does not."""
    fixed = versions.fixed
    theirs, ours = ([word for one in side for word in one.words] for side in (lost, added))
    declared = {word.at for one in lost if one.declares for word in one.words}
    for change in differences(texts(theirs), texts(ours)) if theirs and ours else ():
        word = theirs[min(change.old.start, len(theirs) - 1)]
        if len(change.lost) == len(change.added) == 1:
            is_guessed = word.at in declared and not versions.is_authors(word.at)
            if not is_guessed and _is_another_value(versions, word, ours[change.new.start]):
                raise DiffersError(f"has {change.added[0]} for {word.text}")
        token = fixed.tokens[word.at]
        if _is_in_arguments(fixed, word.at, lost):
            yield Probe(fixed, (Edit(token.start, token.start, " @ "),), token.line)


def _is_another_value(versions: Versions, theirs: Word, ours: Word) -> bool:
    """The optimiser may fold away a literal that stands beside an unset variable."""
    tokens = versions.fixed.tokens[theirs.at], versions.repaired.tokens[ours.at]
    values = [_value(one.text) for one in tokens if one.kind in _LITERALS]
    return len(values) == 2 and None not in values and values[0] != values[1]


def _value(literal: str) -> int | None:
    if len(literal) == 3 and literal[0] == "'":
        return ord(literal[1])
    digits = literal.lower().rstrip("ul")
    try:
        return int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)
    except ValueError:
        return None


def _is_in_arguments(program: Program, at: int, statements: Sequence[Statement]) -> bool:
    cursor = program.cursor
    return any(
        word.text == "("
        and cursor.is_name(word.at - 1)
        and word.at < at <= cursor.skip(word.at) - 1
        for one in statements
        for word in one.words
    )
