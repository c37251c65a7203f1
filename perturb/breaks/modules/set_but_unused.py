"""A local is still assigned, although nothing reads it any more.

{                           ->      {
                                        int rc;
    flush_queue(queue);                 rc = flush_queue(queue);

if (matches(job)) {         ->      if (matches(job)) {
                                        found = true;      (declared above, as false)
    break;                              break;
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....syntax.symbols import Function
from ... import changes
from ..local import Bodies, LocalModule, Slip, interleaved
from ..local.leftovers import ignored_results
from ..order import shuffled

# What a flag would be called that is set before a statement.
_FLAGS = {
    "break": ("found", "done"),
    "continue": ("skipped",),
    "goto": ("failed",),
    "": ("changed", "updated"),
}


class SetButUnused(LocalModule):
    name = "set_but_unused"
    warning = "unused-but-set-variable"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        return interleaved(rng, self._results(code, rng), self._flags(code, rng))

    def _results(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for one, declaration, name in ignored_results(code, rng):
            if declared := _declared(code, one.function, f"{declaration};", one.node.start):
                yield Slip(declared, changes.prepend(code.source, one.node.start, f"{name} = "))

    def _flags(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        has_bool = not code.is_c or "true" in code.layout.places
        kind, no, yes = ("bool", "false", "true") if has_bool else ("int", "0", "1")
        for one in shuffled(code.statements, rng):
            opening, span = one.block.start, one.span
            is_branch = code.text(code.cursor.partners.get(opening - 1, 0) - 1) == "if"
            if one.following or not is_branch or code.follows_comment(span.start):
                continue
            word = code.text(span.start)
            is_store = code.text(span.start + 1) in ("->", ".") and "=" in code.texts(span)
            if not (word in _FLAGS or is_store) or _is_in_lambda(code, span.start):
                continue
            name = rng.choice(_FLAGS["" if is_store else word])
            declared = _declared(code, one.function, f"{kind} {name} = {no};", opening)
            if declared and code.is_new_name(name, one.function):
                line = f"{code.indent(span.start)}{name} = {yes};"
                yield Slip(
                    declared, code.line_after(span[-1] if is_store else span.start - 1, line)
                )


def _is_in_lambda(code: Bodies, at: int) -> bool:
    return any(at in one.body for one in code.source.outline.lambdas)


def _declared(code: Bodies, function: Function, declaration: str, use: int) -> Edit | None:
    """Puts it after the declarations that open the function."""
    last, first = function.body.start, function.body.start + 1
    for one in code.statements:
        if one.node.start == last + 1 and one.node.declaration and one.node.end <= use:
            last = one.span[-1]
    ends_line = code.source.code.startswith("\n", code.source.tokens[last].end)
    if _is_in_lambda(code, use) or not ends_line:
        return None
    return code.line_after(last, code.indent(first) + declaration)
