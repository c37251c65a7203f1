"""A name of the standard library or of POSIX whose header is not included.

Before: std::find_if(a, b, f);     After: #include <algorithm>
                                          std::find_if(a, b, f);

If the dialect hides the name, the source also gets the narrowest feature macro that shows it.
"""

import re
from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....files.edits import Edit
from ...code import calls_around, open_conditions
from ...faults import Fault, Proposals
from ...includes import at_top, including, spelling_of
from ...renaming import qualifier
from ...system_names import CPP_NAMES, headers_of, libc_headers_with
from ..declarations.own_header import wanted_names

_SUGGESTED = r"(?:defined in header|include(?: the header)?) '?<([\w./]+)>"
_IN_STRICT_C = ("_POSIX_C_SOURCE 200809L", "_DEFAULT_SOURCE", "_XOPEN_SOURCE 700", "_GNU_SOURCE")
# Here `_XOPEN_SOURCE` alone would hide what the dialect shows.
_IN_GNU_C = ("_GNU_SOURCE", "_XOPEN_SOURCE 700\n#define _DEFAULT_SOURCE")
_FEATURE_MACRO = re.compile(r"#\s*define\s+_(POSIX_C|XOPEN|GNU|DEFAULT)_SOURCE")
_FROM_C = re.compile(r"c(std\w+|string|assert|math|ctype|errno|limits|time|float|inttypes|signal)")
_NO_OVERLOAD_FITS = (Kind.NO_MATCHING_CALL, Kind.BAD_CONVERSION, Kind.TOO_MANY_ARGUMENTS)
# `_GNU_SOURCE` gives these another meaning.
_CHANGED_BY_GNU = re.compile(r"\b(strerror_r|basename)\b")
_STREAMS = r"basic_([io]?)(string|f)?stream"


def propose(fault: Fault) -> Proposals:
    for headers in (*_of_names(fault), *_of_overloads(fault)):
        absent = [one for one in headers if not _is_included(fault, one)]
        spelled = (f"<{_in_style(fault, one)}>" for one in absent)
        includes = [edits for one in spelled for edits in including(fault, one)]
        yield from includes
        if headers and not fault.is_cpp:  # g++ and clang++ define `_GNU_SOURCE` themselves.
            needed = includes[0] if includes and absent == headers else []
            yield from ([macro, *needed] for macro in _feature_macros(fault))


def _of_names(fault: Fault) -> Iterator[list[str]]:
    """For each name in question, the headers that may have it."""
    noted = [found[1] for one in fault.message.notes if (found := one.says(_SUGGESTED))]
    for name, must_complete in wanted_names(fault):
        in_std = qualifier(fault, fault.near(name) or 0)[:1] == ["std"]
        own = [one for one in fault.draft.declarations(name, fault.step) if not one.symbol.owner]
        if own and not (in_std or must_complete):
            continue
        in_std |= must_complete and name in CPP_NAMES
        headers = list(dict.fromkeys(headers_of(name, fault.step.language, in_std=in_std) + noted))
        is_call = name == fault.unknown and fault.text((fault.name_at or 0) + 1) == "("
        if is_call and not (headers or fault.draft.declarations(name)):
            headers = libc_headers_with(name, fault.system_folders)
        yield headers


def _of_overloads(fault: Fault) -> Iterator[list[str]]:
    """Another header may declare a stream, or some overloads: <cstdio> has a `remove`."""
    if stream := fault.says(_STREAMS):
        yield [{"string": "sstream", "f": "fstream"}.get(stream[2], f"{stream[1] or 'io'}stream")]
    if fault.is_cpp and fault.kind in _NO_OVERLOAD_FITS:
        names = (fault.text(opening - 1) for opening in calls_around(fault.source, fault.at))
        yield from (
            ["algorithm" if one == "move" else CPP_NAMES[one]] for one in names if one in CPP_NAMES
        )


def _is_included(fault: Fault, header: str) -> bool:
    source, spellings = fault.source, (header, f"{header[1:]}.h")
    above = (one for one in source.includes if one.path in spellings and one.start < fault.offset)
    depth = open_conditions(source, fault.offset)
    return any(open_conditions(source, one.start) <= depth for one in above)


def _in_style(fault: Fault, header: str) -> str:
    """<stdint.h> for <cstdint> in a header that C reads too, or where the file writes them so."""
    if not (fault.is_cpp and _FROM_C.fullmatch(header)):
        return header
    is_bare = fault.name_at is not None and not qualifier(fault, fault.name_at)
    is_old_style = any(_FROM_C.fullmatch(f"c{one.path[:-2]}") for one in fault.source.includes)
    is_read_by_c = any(one.language == "c" for one in fault.draft.codebase.reached_by([fault.path]))
    return f"{header[1:]}.h" if is_read_by_c or (is_old_style and is_bare) else header


def _feature_macros(fault: Fault) -> Iterator[Edit]:
    """In the source, since they must come before every include."""
    source, code = fault.step.source, fault.draft.files[fault.step.source]
    own = (one for one in fault.draft.headers if one in fault.draft.own)
    # A project may have a header that defines them for all its sources.
    choosing = (one for one in own if _FEATURE_MACRO.search(fault.draft.files[one]))
    spellings = (spelling_of(one, fault.draft, source, fault.step) for one in choosing)
    yield from (at_top(fault.draft, source, f"#include {one}\n") for one in spellings if one)
    dialect = [one for one in fault.step.flags if one.startswith("-std=")][-1:]
    for macro in _IN_STRICT_C if dialect and "gnu" not in dialect[0] else _IN_GNU_C:
        is_risky = macro == "_GNU_SOURCE" and _CHANGED_BY_GNU.search(code)
        if macro.split()[0] not in code and not is_risky:
            yield at_top(fault.draft, source, f"#define {macro}\n")
