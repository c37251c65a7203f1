"""A name of the standard library or of POSIX whose header is not included.

Before: std::find_if(a, b, f);     After: #include <algorithm>
                                          std::find_if(a, b, f);

If the dialect hides the name, the source also gets the narrowest feature macro that shows it.
"""

import re
from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....files.edits import Edit
from ...code import calls_around
from ...faults import Fault, Proposals
from ...includes import at_top, including
from ...renaming import qualifier
from ...system_names import CPP_NAMES, headers_of, libc_headers_with
from ..declarations.own_header import wanted_names

_SUGGESTED = r"(?:defined in header|include(?: the header)?) '?<([\w./]+)>"
_IN_STRICT_C = ("_POSIX_C_SOURCE 200809L", "_DEFAULT_SOURCE", "_XOPEN_SOURCE 700", "_GNU_SOURCE")
# `_GNU_SOURCE` gives these another meaning.
_CHANGED_BY_GNU = re.compile(r"\b(strerror_r|basename)\b")
_STREAMS = r"basic_([io]?)(string|f)?stream"


def propose(fault: Fault) -> Proposals:
    for name, headers in _needs(fault):
        absent = [one for one in headers if not _is_included(fault, one)]
        includes = [
            edits for one in absent for edits in including(fault, f"<{_in_style(fault, one)}>")
        ]
        yield from includes
        for macro in _feature_macros(fault, name) if headers else ():
            yield from (
                [macro, *edits] for edits in ([[]] if len(absent) < len(headers) else includes[:1])
            )


def _needs(fault: Fault) -> Iterator[tuple[str, list[str]]]:
    language = fault.step.language
    noted = [found[1] for one in fault.message.notes if (found := one.says(_SUGGESTED))]
    for name, must_complete in wanted_names(fault):
        in_std = qualifier(fault, fault.near(name) or 0)[:1] == ["std"]
        if not (fault.draft.declarations(name, fault.step) and not in_std and not must_complete):
            known = headers_of(
                name, language, in_std=in_std or (must_complete and name in CPP_NAMES)
            )
            is_call = name == fault.unknown and fault.text((fault.name_at or 0) + 1) == "("
            if is_call and not (known or noted or fault.draft.declarations(name)):
                known = libc_headers_with(name, fault.system_folders)
            yield name, list(dict.fromkeys(known + noted))
    if not fault.is_cpp:
        return
    if stream := fault.says(_STREAMS):
        yield (
            "",
            [{"string": "sstream", "f": "fstream"}.get(stream[2]) or f"{stream[1] or 'io'}stream"],
        )
    if fault.kind in (Kind.NO_MATCHING_CALL, Kind.BAD_CONVERSION, Kind.TOO_MANY_ARGUMENTS):
        # Another header has some overloads: <cstdio> of `remove`, and <utility> of `move`.
        names = (fault.text(opening - 1) for opening in calls_around(fault.source, fault.at))
        for name in (one for one in names if one in CPP_NAMES):
            yield "", list(dict.fromkeys((CPP_NAMES[name], *["algorithm"] * (name == "move"))))


def _is_included(fault: Fault, header: str) -> bool:
    spellings = header, f"{header[1:]}.h"
    return any(
        one.path in spellings and one.start < fault.offset and not _is_conditional(fault, one.start)
        for one in fault.source.includes
    )


def _is_conditional(fault: Fault, offset: int) -> bool:
    def depth(until: int) -> int:
        names = [one.name for one in fault.source.directives if one.start < until]
        return sum(one.startswith("if") for one in names) - names.count("endif")

    return depth(offset) > depth(fault.offset)


def _in_style(fault: Fault, header: str) -> str:
    """<stdint.h> for <cstdint> in a header that C reads too, or where the file writes them so."""
    is_from_c = (header[0] == "c" and header not in CPP_NAMES.values()) or header in (
        "cmath",
        "cstddef",
    )
    is_bare = fault.name_at is not None and not qualifier(fault, fault.name_at)
    paths = [one.path for one in fault.source.includes if one.is_angled]
    is_old_style = any(re.fullmatch(r"(std\w+|string|assert|math)\.h", one) for one in paths)
    is_read_by_c = any(one.language == "c" for one in fault.draft.codebase.reached_by([fault.path]))
    is_wanted = is_read_by_c or (is_old_style and is_bare)
    return (
        f"{header[1:]}.h"
        if fault.is_cpp and is_from_c and "." not in header and is_wanted
        else header
    )


def _feature_macros(fault: Fault, name: str) -> Iterator[Edit]:
    if fault.is_cpp or not name:
        return  # g++ and clang++ define `_GNU_SOURCE` themselves.
    source, draft = fault.step.source, fault.draft
    dialect = [one for one in fault.step.flags if one.startswith("-std=")][-1:]
    is_strict = bool(dialect) and "gnu" not in dialect[0]
    is_risky = _CHANGED_BY_GNU.search(draft.files[source])
    for macro in (
        _IN_STRICT_C if is_strict else ("_GNU_SOURCE", "_XOPEN_SOURCE 700\n#define _DEFAULT_SOURCE")
    ):
        if macro.split()[0] not in draft.files[source] and not (
            is_risky and macro == "_GNU_SOURCE"
        ):
            yield at_top(draft, source, f"#define {macro}\n")
