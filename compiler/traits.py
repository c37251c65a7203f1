"""What running a compiler needs to know about its family."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Traits:
    """The patterns find, in its output, that the compiler stopped without judging the program."""

    name: str
    version_macro: str
    newest_tested: int
    # They stop at the first error, as -Wfatal-errors does, but print its notes and fix-it hints.
    detail_flags: tuple[str, ...]
    # From this version on, implicit `int`, implicit calls and the like are errors in C...
    rejects_old_c_from: int
    # ...unless these flags are given.
    old_c_flags: tuple[str, ...]
    # They keep in object code what optimising would hide. The oldest come first.
    comparison_flags: tuple[str, ...]
    killed: re.Pattern[str]
    out_of_memory: re.Pattern[str]
    unimplemented: re.Pattern[str]
    # Messages that -Wfatal-errors words otherwise than a plain compile does.
    reworded_when_fatal: re.Pattern[str] | None = None
