"""Gives a repair the fix's names, where it was free to choose its own."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ...files.diff import differences
from ...files.edits import Edit, apply_edits
from ...syntax import code_tokens
from ...syntax.symbols import Function, Symbol, Variable
from ..reading import Program
from .versions import DiffersError, Versions

_Compiles = Callable[[str], bool]


def with_the_fixs_names(versions: Versions, compiles: _Compiles | None = None) -> str:
    """With `compiles`, a global that collided may have any new name.

    Raises `DiffersError` if a local variable was renamed to match a misspelled use of it.
    """
    edits = {one.start: one for one in (*_of_locals(versions), *_of_globals(versions, compiles))}
    return apply_edits(versions.repaired.code, edits.values())


def _of_globals(versions: Versions, compiles: _Compiles | None) -> Iterator[Edit]:
    repaired, fixed = versions.repaired, versions.fixed
    gone = [one for one in _globals(fixed) if one.name not in repaired.names]
    new = [one for one in _globals(repaired) if one.name not in fixed.names]
    for theirs, ours in _pairs(gone, new):
        # In a whole program, a mistake in a declaration can as well be mended at its uses.
        is_mended_at_uses = fixed.has_main and _is_as_shown(versions, ours)
        if is_mended_at_uses or (compiles and _had_to_be_renamed(versions, theirs, compiles)):
            yield from _renaming(repaired, ours.name, theirs.name)


def _had_to_be_renamed(versions: Versions, symbol: Symbol, compiles: _Compiles) -> bool:
    """Whether the broken program never shows the fix's name, and has one that collides."""
    broken, fixed = versions.broken, versions.fixed
    if symbol.name in broken.names:
        return False
    changes = differences(fixed.cursor.texts, broken.cursor.texts)
    shown = (name for one in changes if symbol.index in one.old for name in one.added)
    renamed = (_renaming(fixed, symbol.name, name) for name in shown if name.isidentifier())
    return any(not compiles(apply_edits(fixed.code, edits)) for edits in islice(renamed, 3))


def _renaming(program: Program, old: str, new: str) -> list[Edit]:
    return [Edit(one.start, one.end, new) for one in code_tokens(program.code) if one.text == old]


def _of_locals(versions: Versions) -> Iterator[Edit]:
    repaired, fixed = versions.repaired, versions.fixed
    for was, now in _pairs(_definitions(fixed), _definitions(repaired), by_name=True):
        their_span, our_span = _span(was), _span(now)
        gone = [one for one in _locals(fixed, their_span) if not _has(repaired, our_span, one.name)]
        new = [one for one in _locals(repaired, our_span) if not _has(fixed, their_span, one.name)]
        for theirs, ours in _pairs(gone, new):
            is_misspelling = ours.name in versions.broken.names and ours.name not in fixed.names
            was_declared = fixed.line_text(fixed.tokens[theirs.index].start)
            if is_misspelling and was_declared in versions.broken.squeezed_lines:
                raise DiffersError(f"renames {theirs.name} to match the misspelled {ours.name}")
            uses = repaired.uses_in(our_span, ours.name)
            yield from (Edit(*repaired.extent(at), theirs.name) for at in uses)


def _pairs(
    theirs: Sequence[Symbol], ours: Sequence[Symbol], *, by_name: bool = False
) -> Iterator[tuple[Symbol, Symbol]]:
    """In order, for each role or name of which both have as many."""
    groups: dict[object, tuple[list[Symbol], list[Symbol]]] = defaultdict(lambda: ([], []))
    for side, symbols in enumerate((theirs, ours)):
        for one in symbols if by_name else {one.name: one for one in symbols}.values():
            groups[(one.name, one.owner) if by_name else one.role][side].append(one)
    for was, now in groups.values():
        yield from zip(was, now, strict=True) if len(was) == len(now) else ()


def _globals(program: Program) -> Iterator[Symbol]:
    """Those that it defines. A prototype or a method may name what a header has."""
    for one in program.outline.symbols:
        if isinstance(one, Function):
            is_own = bool(one.body) and not one.owner
        elif isinstance(one, Variable):
            is_defined = one.place == "global" and not one.owner and not _is_extern(program, one)
            is_own = is_defined or one.place == "member"
        else:
            is_own = bool(one.name)
        if is_own:
            yield one


def _definitions(program: Program) -> list[Function]:
    return [one for one in program.outline.functions if one.body]


def _span(function: Symbol) -> range:
    return range(function.index, function.body.stop) if isinstance(function, Function) else range(0)


def _locals(program: Program, span: range) -> Iterator[Variable]:
    for one in program.outline.variables:
        is_local = one.place in ("local", "parameter") and not _is_extern(program, one)
        if one.index in span and is_local:
            yield one


def _is_extern(program: Program, variable: Variable) -> bool:
    return "extern" in map(program.text, variable.specifiers)


def _has(program: Program, span: range, name: str) -> bool:
    return next(program.uses_in(span, name), None) is not None


def _is_as_shown(versions: Versions, declared: Symbol) -> bool:
    offset = versions.repaired.tokens[declared.index].start
    return versions.repaired.line_text(offset) in versions.broken.squeezed_lines
