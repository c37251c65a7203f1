"""A function that C defines and C++ calls, or the reverse, without `extern "C"`.

Before: int sum(int a, int b);     After: #ifdef __cplusplus
                                          extern "C" {
                                          #endif
                                          int sum(int a, int b);  ...

A header that is not the project's own is wrapped where it is included.
"""

from collections.abc import Iterator

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import line_end, line_start, put_before, replaced
from .....project.symbols import Declared
from .....syntax.symbols import Function
from ...faults import LinkFault, Proposals
from ...includes import above_comment, guard_of

_OPENING, _CLOSING = (
    '#ifdef __cplusplus\nextern "C" {\n#endif\n\n',
    "\n#ifdef __cplusplus\n}\n#endif\n",
)


def propose_at_link(fault: LinkFault) -> Proposals:
    draft = fault.draft
    heads = (
        [one for one in draft.find(Function, fault.name) if not one.symbol.owner]
        if fault.is_undefined
        else []
    )
    defined = [one for one in heads if one.symbol.body and one.path in draft.steps]
    is_called_by_cpp = "(" in fault.symbol
    if not defined or (draft.steps[defined[0].path].language == "cpp") == is_called_by_cpp:
        return
    read_by_cpp = {
        path
        for one in draft.steps.values()
        if one.language == "cpp"
        for path in (one.source, *one.reads)
    }
    declared = [one for one in heads if not one.symbol.body and one.path in read_by_cpp]
    yield [edit for one in declared or defined for edit in _with_c_linkage(fault, one)]


def _with_c_linkage(fault: LinkFault, function: Declared[Function]) -> Iterator[Edit]:
    draft, source, path = fault.draft, function.source, function.path
    if path not in draft.own:
        for user in (
            one for one in draft.own if draft.language_of(one) == "cpp" and one in fault.paths
        ):
            step = draft.codebase.reached_by([user])[0]
            for one in draft.source(user).includes:
                if draft.resolve(one.path, not one.is_angled, user, step) == path:
                    yield Edit(one.directive.start, one.directive.start, 'extern "C" {\n', user)
                    yield Edit(one.directive.end, one.directive.end, "}\n", user)
    elif all(one.language == "cpp" for one in draft.codebase.reached_by([path])):
        start = function.symbol.head.start
        yield (
            replaced(function, start, 'extern "C"')
            if source.text(start) == "extern"
            else put_before(function, start, 'extern "C" ')
        )
    else:
        code = [one for one in source.tokens if not one.in_directive]
        start, end = line_start(source.code, code[0].start), line_end(source.code, code[-1].end)
        inner = [
            one
            for one in source.directives
            if one not in guard_of(source) and one.name.startswith(("if", "endif"))
        ]
        if 'extern "C"' in source.code or any(
            one.start < start or one.start >= end for one in inner
        ):
            start = line_start(source.code, source.tokens[function.symbol.head.start].start)
            end = line_end(source.code, source.tokens[function.symbol.head.stop].end)
        start = above_comment(source.code, start)
        yield from (Edit(start, start, _OPENING, path), Edit(end, end, _CLOSING, path))
