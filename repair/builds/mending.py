"""Mends a build one fault at a time, and offers the patch only if all of it then builds."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ...compiler import CompilerFailedError
from ...compiler.kinds import Kind
from ...files import Progress
from ...files.edits import Edit
from ..results import Origin, Repair
from .build import Build
from .cures import CURES, LINK_CURES
from .draft import Draft
from .faults import Fault, LinkFault, Proposals, Rivals
from .links import LinkProblem, calls_undeclared, link_problems
from .messages import Message
from .workshop import Workshop

_CONFIDENCE_OF_A_CURE = 0.95
_MOST_CURES, _MOST_RIVALS = 200, 8
# A patch may not bring one of these, even where the build lets it pass.
_HARMFUL = re.compile(
    r"int-conversion|incompatible-.*pointer-types.*|discarded-qualifiers|format=?|overflow"
    r"|implicit-function-declaration|return-type|return-local-addr"
)
# What a sure cure may uncover on its own line: a call of a renamed function may need more.
_UNCOVERED = (
    *(Kind.TOO_FEW_ARGUMENTS, Kind.TOO_MANY_ARGUMENTS, Kind.UNDECLARED, Kind.UNDECLARED_FUNCTION),
    *(Kind.UNKNOWN_TYPE, Kind.NOT_IN_NAMESPACE, Kind.INCOMPLETE_TYPE, Kind.UNDECLARED_SCOPE),
    Kind.DELETED_FUNCTION,
)
_F = TypeVar("_F", Fault, LinkFault)


class Remedy(NamedTuple):
    """The edits that answered one fault. `name` is that of the cure; `search` is what that gave."""

    fault: Fault | LinkFault
    edits: Sequence[Edit]
    name: str
    origin: Origin = "rule"
    confidence: float = _CONFIDENCE_OF_A_CURE
    search: Repair | None = None


# What is tried where no cure fits. It is given a check that says what is wrong with some edits.
Check = Callable[[Sequence[Edit]], str | None]
Fallback = Callable[[Fault | LinkFault, Check], Remedy | None]


@dataclass(frozen=True)
class Outcome:
    """With no `fault`, the project builds once the files are `changed`.

    Otherwise nothing is offered. `advice` may say why, and `remedies` led up to the fault.
    """

    changed: Mapping[str, str]
    remedies: Sequence[Remedy]
    fault: Fault | LinkFault | None = None
    advice: str | None = None


class Mender:
    """`doubt` gives the reason to leave a fault alone, if it may come from unknown flags."""

    def __init__(
        self,
        build: Build,
        shop: Workshop,
        *,
        rules: bool = True,
        doubt: Callable[[Fault | LinkFault], str | None] = lambda _: None,
        fallbacks: Sequence[Fallback] = (),
        progress: Progress | None = None,
    ) -> None:
        self._progress = progress
        self._build, self._shop, self._doubt, self._fallbacks = build, shop, doubt, fallbacks
        self._cures, self._link_cures = (CURES, LINK_CURES) if rules else ([], [])
        # The undeclared C functions that the link has shown to be errors.
        self._undefined: set[str] = set()

    def mend(self) -> Outcome:
        """Raises `CompilerFailedError` if the compiler gives no verdict on the project."""
        draft, remedies = self._build.draft, list[Remedy]()
        while fault := self._first_fault(draft):
            if doubt := self._doubt(fault):
                return Outcome({}, remedies, fault, doubt)
            remedy = self._remedy(fault) if len(remedies) < _MOST_CURES else None
            if remedy is None:
                return Outcome({}, remedies, fault)
            remedies.append(remedy)
            draft = draft.edited(remedy.edits)
        return Outcome(draft.changed, remedies)

    def _first_fault(self, draft: Draft) -> Fault | LinkFault | None:
        history = self._build.history
        for source in self._to_compile(draft):
            errors = self._errors(draft, source)
            if errors and not self._fails_as_before(source, errors):
                step = draft.steps[source]
                folders = self._shop.compiler.driver(step.language).installation.header_folders
                return Fault(draft, history, step, errors[0], errors, folders)
        for problem in self._link_problems(draft):
            made = (self._shop.compile(draft, source) for source in problem.sources)
            is_new = problem.is_undefined and problem.symbol not in self._undefined
            if is_new and any(calls_undeclared(one, problem.symbol) for one in made):
                self._undefined.add(problem.symbol)
                return self._first_fault(draft)
            return LinkFault(draft, history, problem)
        return None

    def _to_compile(self, draft: Draft) -> Iterator[str]:
        """The goal and all that the edits reach, compiled a few at a time."""
        reached = draft.reached_by(draft.changed)
        sources = list(dict.fromkeys((*self._build.goal, *reached)))
        for start in range(0, len(sources), self._shop.threads):
            some = sources[start : start + self._shop.threads]
            self._shop.compile_all(draft, some)
            if self._progress and draft is self._build.draft:
                self._progress(start + len(some), len(sources))
            yield from some

    def _errors(self, draft: Draft, source: str) -> list[Message]:
        """With the warnings that the link has proved, and the harmful ones that edits brought."""
        messages = self._shop.compile(draft, source).messages
        suspects = [
            one
            for one in messages
            if one.severity == "warning" and _HARMFUL.fullmatch(one.parsed.flag or "")
        ]
        before = self._shop.compile(self._build.draft, source).messages if suspects else ()
        was_cut_short = any(one.parsed.kind is Kind.HEADER_NOT_FOUND for one in before)
        known = Counter(one.parsed.flag for one in before)
        grown = Counter(one.parsed.flag for one in suspects) - known
        keys = {one.key for one in before}

        def is_error(one: Message) -> bool:
            if (
                one.parsed.kind is Kind.UNDECLARED_FUNCTION
                and one.parsed.quoted[0] in self._undefined
            ):
                return True
            is_new = one.parsed.flag in grown and one.key not in keys and not was_cut_short
            return one.severity == "error" or (one in suspects and is_new)

        return list(filter(is_error, messages))

    def _fails_as_before(self, source: str, errors: Sequence[Message]) -> bool:
        """A source that was not asked about may be broken in a way of its own."""
        if source in self._build.goal:
            return False
        before = Counter(one.key for one in self._errors(self._build.draft, source))
        return not Counter(one.key for one in errors) - before

    def _link_problems(self, draft: Draft) -> list[LinkProblem]:
        if not self._build.links:
            return []
        goal = self._build.goal
        compiled = dict(zip(goal, self._shop.compile_all(draft, goal), strict=True))
        return link_problems(self._build, draft, self._shop, compiled)

    def _remedy(self, fault: Fault | LinkFault) -> Remedy | None:
        if isinstance(fault, Fault):
            found = self._cured(fault, self._cures)
        else:
            found = self._cured(fault, self._link_cures)

        def check(edits: Sequence[Edit]) -> str | None:
            left = self._left(fault, edits)
            return left if isinstance(left, str) else None

        tried = (fallback(fault, check) for fallback in self._fallbacks)
        return found or next(filter(None, tried), None)

    def _cured(self, fault: _F, cures: Sequence[Callable[[_F], Proposals]]) -> Remedy | None:
        """By the first cure that helps, with the first proposal that leaves the fewest errors."""
        for cure in cures:
            helping: list[tuple[int, Sequence[Edit]]] = []
            for proposal in _proposals(cure, fault):
                are_rivals = isinstance(proposal, Rivals)
                options = proposal.proposals if isinstance(proposal, Rivals) else [proposal]
                distinct = list(dict.fromkeys(map(tuple, options)))
                tried = ((self._left(fault, one, strictly=are_rivals), one) for one in distinct)
                if len(distinct) > _MOST_RIVALS:
                    continue
                good = [(left, one) for left, one in tried if isinstance(left, int)]
                if len(good) > 1:
                    return None  # Any later cure would be one more reading.
                helping += good
                if good and (are_rivals or good[0][0] == 0):
                    break
            if helping:
                edits = min(helping, key=lambda one: one[0])[1]
                return Remedy(fault, edits, cure.__module__.rpartition(".")[2])
        return None

    def _left(
        self, fault: Fault | LinkFault, edits: Sequence[Edit], *, strictly: bool = False
    ) -> int | str:
        """How many errors the edits leave, or why they do not mend the fault."""
        if not edits:
            return "That changes nothing."
        if foreign := {one.path for one in edits} - fault.draft.own:
            return f"{min(foreign).partition('/')[2]} is not the project's own, and must stay."
        try:
            draft = fault.draft.edited(edits)
            if isinstance(fault, LinkFault):
                return self._left_at_link(fault, draft)
            return self._left_in_compile(fault, draft, edits, strictly)
        except ValueError:
            return "Its edits overlap."
        except CompilerFailedError as failure:
            return f"The compiler gave no verdict: {failure}"

    def _left_in_compile(
        self, fault: Fault, draft: Draft, edits: Sequence[Edit], strictly: bool
    ) -> int | str:
        errors = self._errors(draft, fault.step.source)
        before, after = (Counter(one.key for one in some) for some in (fault.errors, errors))
        # The compiler reports an undeclared name once, so its next use may take the error over.
        touched = _touched_lines(
            draft, [*edits, Edit(fault.offset, fault.offset, "", fault.path)], fault
        )
        for error in errors:
            is_here = any((one.path, one.line) in touched for one in (error, *error.notes[:1]))
            is_here &= error.path not in draft.files or (error.path, error.line) in touched
            if error.key == fault.message.key:
                is_stuck = after[error.key] >= before[error.key]
                is_refused = is_stuck and (is_here or error.path not in draft.files)
            else:
                is_excused = error.parsed.kind in _UNCOVERED or error.severity == "warning"
                is_refused = is_here and error.key not in before and (strictly or not is_excused)
            if is_refused:
                return f"That does not compile: {error.text}"
        return len(errors)

    def _left_at_link(self, fault: LinkFault, draft: Draft) -> int | str:
        for source in self._to_compile(draft):
            errors = self._errors(draft, source)
            if errors and not self._fails_as_before(source, errors):
                return f"That does not compile: {errors[0].text}"
        known = {one[:2] for one in self._link_problems(fault.draft)} - {fault.problem[:2]}
        problems = self._link_problems(draft)
        new = next((one for one in problems if one[:2] not in known), None)
        return f"That does not link: {new.text}" if new else len(problems)


def _proposals(cure: Callable[[_F], Proposals], fault: _F) -> Proposals:
    """A cure that looks for a bracket or a token which broken code lacks has nothing to propose."""
    with suppress(IndexError, KeyError):
        yield from cure(fault)


def _touched_lines(draft: Draft, edits: Sequence[Edit], fault: Fault) -> set[tuple[str, int]]:
    """The lines of the edited draft that hold an edit's text."""
    touched, growth = set[tuple[str, int]](), Counter[str]()
    for edit in sorted(dict.fromkeys(edits), key=lambda one: (one.start, not one.text, one.end)):
        first = draft.files[edit.path].count("\n", 0, edit.start + growth[edit.path]) + 1
        lines = range(first, first + edit.text.rstrip("\n").count("\n") + 1)
        is_whole_line = (
            not edit.text and "\n" in fault.draft.files[edit.path][edit.start : edit.end]
        )
        touched.update((edit.path, line) for line in lines if not is_whole_line)
        growth[edit.path] += len(edit.text) - (edit.end - edit.start)
    return touched
