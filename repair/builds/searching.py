"""Where no cure fits, the search for short programs looks for a slip in the error's file."""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from ...compiler.kinds import Kind
from ...compiler.toolchain import STRICT_CALLS
from ...files.edits import edits_between
from ...files.patch.writing import split_lines
from ..doubts import SYNTAX, Doubts
from ..model import Model
from ..options import FixOptions
from ..repairer import Repairer, Task
from ..results import Repair
from .faults import Fault, LinkFault
from .mending import Check, Remedy
from .workshop import Workshop

_CLASHES = (Kind.CONFLICTING_TYPES, Kind.CONFLICTING_DECLARATION)


class SlipSearch:
    """Use one for each thread, and close it. `last` is what the latest search gave."""

    def __init__(
        self,
        options: FixOptions,
        shop: Workshop,
        doubts: Callable[[str], Doubts | None] = lambda _: None,
    ) -> None:
        self._options, self._shop, self._doubts = replace(options, endpoint=None), shop, doubts
        self.last: tuple[Fault, Repair] | None = None

    def close(self) -> None:
        if "_repairer" in vars(self):
            self._repairer.close()

    def __call__(self, fault: Fault | LinkFault, check: Check) -> Remedy | None:
        options = self._options
        if isinstance(fault, LinkFault) or not (options.beam or options.rules):
            return None
        path, text = fault.path, fault.draft.files[fault.path]
        is_header = path != fault.step.source
        if path not in fault.draft.own or (is_header and fault.kind not in SYNTAX):
            return None
        if fault.flag and fault.kind is not Kind.UNDECLARED_FUNCTION:
            return None  # Many changes silence a warning, and the search cannot tell them apart.
        if fault.kind in _CLASHES and any(one.path != path for one in fault.noted("previous")):
            return None  # It would rename what the header declares.
        if _follows_a_change(fault):
            return None
        unit = self._shop.unit(fault.draft, fault.step).with_text(text)
        if is_header:
            unit = unit.with_flags(f"-iquote{posixpath.dirname(path)}", "-w")
        elif fault.kind is Kind.UNDECLARED_FUNCTION:
            unit = unit.with_flags(STRICT_CALLS)
        repair = self._repairer.repair(
            Task(unit, link=False, doubts=self._doubts(fault.step.source))
        )
        self.last = fault, repair
        if not (repair.steps and repair.repaired):
            return None
        edits = edits_between(split_lines(text), split_lines(repair.repaired), path)
        if check(edits) is not None:
            return None
        return Remedy(
            fault, edits, "search", repair.steps[0].origin, repair.guesses[0].confidence, repair
        )

    @cached_property
    def _repairer(self) -> Repairer:
        return Repairer(self._options, Model(self._options.model, self._options.beam))


def _follows_a_change(fault: Fault) -> bool:
    """Whether git shows that the name was replaced on purpose, so that the error is no slip."""
    function = fault.function if fault.kind is Kind.NO_MATCHING_DECLARATION else None
    if not (name := function.name if function else fault.unknown):
        return False
    revisions = (one for change in fault.history.touching(name) for one in change)
    # A definition's name may be the new one. An unknown name that is new may be a slip.
    return any(
        (name in old) != (name in new) and bool(function or name in old)
        for one in revisions
        for old, new in one.edited_lines("" if function else name)
    )
