"""Calls whose results a function might once have kept."""

from collections.abc import Iterator
from random import Random

from ..order import shuffled
from .bodies import Bodies, Statement
from .types import type_of

_NAMES = {"bool": ("ok", "success"), "int": ("ret", "result", "res")}
_STATUS = ("r", "rc", "rv", "ret", "res", "result", "err", "status")
_COUNTING = {"snprintf": "written", "sprintf": "written", "fclose": "rc", "close": "rc"}


def ignored_results(code: Bodies, rng: Random) -> Iterator[tuple[Statement, str, str]]:
    """Each statement that only calls a function, a declaration for its result, and the name."""
    text = code.text
    for one in shuffled(code.statements, rng):
        span = one.span
        is_call = text(span.stop - 2) == ")" and code.cursor.operand_end(span.start) == span[-1]
        if not (is_call and code.layout.is_on_one_line(span)) or one.node.declaration:
            continue
        # No declaration may follow a label, or be jumped over.
        is_plain = text(span.start - 1) != ":" and text(one.block.start + 1) not in (
            "case",
            "default",
        )
        if not is_plain or code.layout.within(one.function.body, "goto"):
            continue
        called = code.cursor.partners[span.stop - 2] - 1
        if called == span.start and text(called) in _COUNTING:
            result, names = "int", [_COUNTING[text(called)]]
        elif (callee := code.callee(called)) and (found := type_of(callee.source, callee.symbol)):
            is_status = "status" in found.base.lower() and code.is_c and not found.depth
            if not (found.is_number or is_status) or found.is_reference:
                continue
            result = callee.source.written(callee.symbol.result)
            names = _taken_as(code, called) or list(_NAMES.get(result, ("result", "ret")))
        else:
            continue
        if not all(code.is_new_name(name, one.function) for name in _STATUS):
            continue  # Its author would have used the variable that is there.
        free = [name for name in names if code.is_new_name(name, one.function)]
        if usual := [name for name in free if name in code.layout.places] or free:
            name = rng.choice(usual)
            yield one, f"{result} {name}", name


def _taken_as(code: Bodies, called: int) -> list[str]:
    """What the file's other callers name the result."""
    calls = sorted(code.layout.places[code.text(called)])
    taken = (at - 2 for at in calls if code.text(at - 1) == "=" and code.cursor.is_name(at - 2))
    return [code.text(at) for at in taken if code.text(at - 1) not in (".", "->", "*")]
