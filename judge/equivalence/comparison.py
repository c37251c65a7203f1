"""Whether a repair means what the known fix means, and if not, what differs.

The two must give the same object code. The text is read only to refuse what object code cannot
show, and to rewrite both in ways that change no meaning. It never overrules the compiler.
"""

from collections.abc import Callable, Iterable, Sequence

from ...compiler import CompilerFailedError, Unit
from ...compiler.diagnostics import ParsedDiagnostic
from ...compiler.prelude import find_prelude
from ...files.edits import Edit, apply_edits
from ..inspection import Inspector
from ..object_code import ObjectCode
from ..reading import Program, read_program
from .besides import has_same_tokens, lost_comment, require_nothing_besides
from .bodies import Probe, compare_bodies
from .declarations import Agreement, compare_declarations
from .emitting import emitting, emitting_functions, emitting_variables
from .hoisting import hoisted
from .interface import Item
from .renaming import with_the_fixs_names
from .versions import DiffersError, Versions

# The declaration keeps these lines out of the headers that a compiler's server has loaded.
_WITH_ASSERTIONS = "extern int __asserting;\n#undef NDEBUG\n#include <assert.h>\n"
_EMITTERS: tuple[tuple[Callable[[Program], Iterable[Edit]], ...], ...] = (
    (emitting_functions, emitting_variables),
    (emitting_variables,),
    (emitting_functions,),
    (),
)
_MOST_PROBES, _MOST_ADDED_TOKENS = 40, 2000


class NotComparableError(Exception):
    """The fix itself does not compile here, so that nothing can be compared with it."""


def find_difference(
    inspector: Inspector, repaired: Unit, fixed: Unit, broken: str | None = None
) -> str | ParsedDiagnostic | None:
    """None if they mean the same. Else the repair's first error, or a clause on what differs.

    `broken` is the text that was repaired. A repair may choose names and leave out declarations
    that it does not show; by default it shows all. Raises `CompilerFailedError` for a repair that
    hangs or floods the compiler, and `NotComparableError`.
    """
    broken = fixed.text if broken is None else broken
    comparison = _Comparison(inspector, fixed)
    if not has_same_tokens(repaired.text, fixed.text):
        programs = (
            read_program(text, fixed.language) for text in (broken, repaired.text, fixed.text)
        )
        if found := comparison.difference(Versions(*programs)):
            return found
    elif inspector.is_stricter(repaired) and (error := inspector.first_error(repaired)):
        return error  # Some warnings are about layout and comments.
    comment = lost_comment(broken, repaired.text, fixed.text)
    return comment and f"drops the comment `{comment[:40]}`"


class _Comparison:
    """Making one checks that the fix compiles."""

    def __init__(self, inspector: Inspector, fixed: Unit) -> None:
        self._inspector, self._unit = inspector, fixed
        program = read_program(fixed.text, fixed.language)
        try:
            # A macro may stand where an attribute cannot. Less can then be shown to be the same.
            for emitters in _EMITTERS:
                self._emitters = emitters
                self._their_code = self._code(program)
                if self._their_code:
                    break
            needs_check = self._their_code is None or inspector.is_stricter(fixed)
            error = inspector.first_error(fixed) if needs_check else None
        except CompilerFailedError as failure:
            raise NotComparableError(str(failure)) from None
        if error:
            raise NotComparableError(error.message)

    def difference(self, versions: Versions) -> str | ParsedDiagnostic | None:
        unit = self._unit.with_text(versions.repaired.code)
        needs_check = self._their_code is None or self._inspector.is_stricter(unit)
        if needs_check and (error := self._inspector.first_error(unit)):
            return error
        if self._their_code is None:
            raise NotComparableError("it gives no assembly")
        if len(versions.repaired.tokens) > len(versions.fixed.tokens) + _MOST_ADDED_TOKENS:
            return self._inspector.first_error(unit) or "is far longer"
        if self._code(versions.repaired) is None:
            made = self._inspector.translate(unit)
            return "declares something in another way" if isinstance(made, ObjectCode) else made
        try:
            require_nothing_besides(versions)
            # The rest of a project uses its names, so none is free, even if it was lost.
            is_in_project = unit.headers and not versions.fixed.has_main
            named = with_the_fixs_names(versions, None if is_in_project else self._compiles)
            renamed = read_program(named, unit.language)
            self._compare(Versions(versions.broken, renamed, versions.fixed))
        except DiffersError as difference:
            return str(difference)
        return None

    def _compiles(self, text: str) -> bool:
        return self._inspector.object_code(self._unit.with_text(text)) is not None

    def _compare(self, versions: Versions) -> None:
        agreement = compare_declarations(versions)
        compared = {pair: compare_bodies(versions, *pair) for pair in agreement.functions}
        changed = {pair: probes for pair, probes in compared.items() if probes is not None}
        edits = self._edits_for_same_code(versions, agreement, list(changed))
        if agreement.type_checks and self._code(versions.fixed, agreement.type_checks) is None:
            raise DiffersError("changes a type in a declaration")
        if _has_silent_assertions(self._unit, versions.fixed, [was for was, _ in changed]):
            self._require_same_with_assertions(versions, edits)
        self._require_effects({probe for probes in changed.values() for probe in probes})

    def _edits_for_same_code(
        self, versions: Versions, agreement: Agreement, changed: Sequence[tuple[Item, Item]]
    ) -> tuple[list[Edit], list[Edit]]:
        """Those to the fix and to the repair under which both give the same object code."""
        fixed, repaired = versions.fixed, versions.repaired
        theirs = [emitting(fixed, was) for was, _ in agreement.initializers]
        ours = [emitting(repaired, now) for _, now in agreement.initializers]
        if _is_same(self._code(fixed, theirs), self._code(repaired, ours)):
            return theirs, ours
        names = ", ".join(was.name for was, _ in (*changed, *agreement.initializers))
        moves = [
            hoisted(fixed, was.node, repaired, now.node)
            for was, now in changed
            if _declarations(fixed, was) != _declarations(repaired, now)
        ]
        theirs += (edit for edits, _ in moves for edit in edits)
        ours += (edit for _, edits in moves for edit in edits)
        if moves and _is_same(self._code(fixed, theirs), self._code(repaired, ours)):
            return theirs, ours
        raise DiffersError(f"gives other object code for {names or 'the same text'}")

    def _require_same_with_assertions(
        self, versions: Versions, edits: tuple[list[Edit], list[Edit]]
    ) -> None:
        codes = []
        for program, own in zip((versions.fixed, versions.repaired), edits, strict=True):
            top = find_prelude(program.code).length
            codes.append(self._code(program, [Edit(top, top, _WITH_ASSERTIONS), *own]))
        if codes[0] and not _is_same(*codes):
            raise DiffersError("changes what an assertion checks")

    def _require_effects(self, probes: set[Probe]) -> None:
        if len(probes) > _MOST_PROBES:
            raise DiffersError("rewrites more statements than can be checked")
        for program, edits, line in sorted(probes, key=lambda probe: probe.line):
            if _is_same(self._code(program), self._code(program, edits)):
                raise DiffersError(
                    f"adds, drops or changes code near line {line} that has no effect"
                )

    def _code(self, program: Program, edits: Sequence[Edit] = ()) -> ObjectCode | None:
        """Its inline and unused functions are compiled too."""
        replaced = {edit.start for edit in edits if edit.end > edit.start}
        every = (mark for emitter in self._emitters for mark in emitter(program))
        marks = (mark for mark in every if mark.start not in replaced)
        text = apply_edits(program.code, (*edits, *marks))
        return self._inspector.object_code(self._unit.with_text(text))


def _is_same(one: ObjectCode | None, other: ObjectCode | None) -> bool:
    return bool(one and other and (one.assembly == other.assembly or one.digest == other.digest))


def _declarations(program: Program, function: Item) -> list[tuple[str, bool, int]]:
    """Each local variable's name, whether it has a value, and how many statements precede it."""
    start, end = function.node.start, function.node.end
    return [
        (one.name, bool(one.value), program.cursor.texts[start : one.index].count(";"))
        for one in program.outline.variables
        if start <= one.index < end
    ]


def _has_silent_assertions(unit: Unit, program: Program, functions: Iterable[Item]) -> bool:
    is_release = any("NDEBUG" in one for one in (*unit.flags, unit.text))
    return is_release and any(
        "assert" in program.text(at).lower()
        for function in functions
        for at in range(function.node.start, function.node.end)
    )
