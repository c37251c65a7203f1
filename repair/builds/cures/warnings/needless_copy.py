"""An exception or a loop's variable that is copied, and a move that prevents elision.

Before: catch (std::runtime_error error)     After: catch (const std::runtime_error &error)
Before: return std::move(local);             After: return local;
"""

from .....perturb.breaks.changes.editing import put_after, put_before, replaced
from ...code import variable_at, words
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    cursor = fault.source.cursor
    if fault.flag == "catch-value" and (at := fault.near("catch")) is not None:
        end = cursor.partners[at + 1]
        is_named = (
            cursor.type_end(at + 2 + (fault.text(at + 2) == "const")) < end
            and fault.text(end - 1) != "const"
        )
        mark = put_before(fault, end - 1, "&") if is_named else put_after(fault, end - 1, " &")
        if "const" not in words(fault.source, range(at, end)):
            yield [put_before(fault, at + 2, "const "), mark]
        yield [mark]
    elif fault.flag == "range-loop-construct" and (variable := variable_at(fault, fault.at)):
        if fault.text(fault.at - 1) != "&":
            yield [put_before(fault, fault.at, "&")]
        else:  # Its type is not the elements', so each is converted.
            yield [replaced(fault, variable.symbol.type, "auto")]
    elif (
        fault.flag in ("pessimizing-move", "redundant-move")
        and (at := fault.near("move")) is not None
    ):
        start = at - 2 * (fault.text(at - 1) == "::")
        yield [
            replaced(fault, range(start, at + 2), ""),
            replaced(fault, cursor.partners[at + 1], ""),
        ]
