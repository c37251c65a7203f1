"""Which file includes which, and what each needs its includes for."""

import os
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import PurePosixPath

from ....files.edits import Edit
from ....project.codebase import Step
from ....project.entities import Use
from ....project.symbols import Declared, Symbols
from ....syntax.macros import Include
from ....syntax.symbols import Record
from .editing import line_end, without_gap

MISSING = (
    r"undeclared|not (been )?declared|implicit(ly)? declar|unknown type|does not name|incomplete"
    r"|not a member|no member named|no (type|template) named|undefined type|storage size|^expected"
)
# The names that a system header gives, and that the usual other headers do not bring along.
_C_NAMES = {
    "assert": "assert",
    "ctype": "isalnum isalpha isdigit isprint isspace isupper isxdigit tolower toupper",
    "errno": "errno",
    "float": "DBL_MAX DBL_MIN DBL_EPSILON",
    "inttypes": "PRId64 PRIu64 PRIx64 PRIu32",
    "limits": "INT_MAX INT_MIN UINT_MAX LONG_MAX LLONG_MAX LLONG_MIN ULLONG_MAX CHAR_BIT",
    "locale": "localeconv setlocale",
    "math": "sqrt pow floor ceil fabs isnan isinf isfinite HUGE_VAL NAN",
    "signal": "sigaction sigemptyset SIGINT SIGTERM",
    "stdarg": "va_start",
    "stdbool": "bool",
    "stddef": "offsetof",
    "stdint": "uint8_t uint32_t uint64_t SIZE_MAX",
    "stdio": "FILE printf fprintf snprintf fopen stderr",
    "stdlib": "malloc calloc realloc qsort strtol atoi getenv exit abort",
    "string": "memcpy memset memcmp memmove strlen strcmp strchr strerror",
    "time": "clock_gettime strftime localtime gmtime",
}
# The C++ library's headers nearly all bring these along.
_USUAL_IN_CPP = (
    "ctype",
    "errno",
    "locale",
    "stdbool",
    "stddef",
    "stdint",
    "stdio",
    "stdlib",
    "time",
)
_OTHER_NAMES = {
    "fcntl.h": "O_RDONLY O_WRONLY F_GETFL F_SETFD", "poll.h": "POLLIN POLLOUT",
    "unistd.h": "getpid getcwd unlink isatty pipe STDIN_FILENO", "netdb.h": "getaddrinfo",
    "sys/stat.h": "fstat mkdir", "sys/time.h": "gettimeofday", "sys/wait.h": "waitpid",
    "dirent.h": "opendir", "algorithm": "sort stable_sort reverse find_if remove_if any_of",
    "iomanip": "setw setprecision", "iostream": "cout cerr", "numeric": "accumulate iota",
    "fstream": "ifstream ofstream", "sstream": "stringstream istringstream ostringstream",
    "queue": "queue priority_queue", "memory": "unique_ptr shared_ptr", "mutex": "lock_guard",
}  # fmt: skip
_NAMED_AFTER_TYPE = (
    "atomic bitset condition_variable deque list map optional set stack thread unordered_map "
    "unordered_set variant vector"
)
_OTHER_NAMES |= {name: name for name in _NAMED_AFTER_TYPE.split()}


_MOST_USES = 8


class Includes:
    """Of one compile."""

    def __init__(self, symbols: Symbols, step: Step) -> None:
        self._symbols, self._step = symbols, step
        self.of = cache(self._find)

    def _find(self, path: str) -> list[tuple[Include, str]]:
        """Each active include, with the project's file that it names, or else `<its name>`."""
        source, found = self._symbols.source(path), []
        for one in source.includes:
            beside = os.path.normpath(os.path.join(os.path.dirname(path), one.path))
            named = [read for read in self._step.reads if f"/{read}".endswith(f"/{one.path}")]
            if source.may_edit(one.start, one.end):
                target = beside if beside in self._step.reads else min(named, key=len, default="")
                found.append((one, target or f"<{_c_name(one.path)}>"))
        return found

    def read_without(self, dropped: Include | None = None) -> list[str]:
        """What the source would read, were one include gone. Each follows all that it includes."""
        return self._walk(dropped)[1]

    def opened(self) -> list[str]:
        """What the source reads. Each comes before all that it is the first to include."""
        return self._walk(None)[0]

    def _walk(self, dropped: Include | None) -> tuple[list[str], list[str]]:
        opened, closed = dict[str, None](), list[str]()

        def read(path: str) -> None:
            opened[path] = None
            for one, target in () if path.startswith("<") else self.of(path):
                if target not in opened and one is not dropped:
                    read(target)
            closed.append(path)

        read(self._step.source)
        return list(opened), closed

    def comes_in_time(self, header: str, user: str, dropped: Include) -> bool:
        """Whether `user` would have `header` even without one include."""
        order = self.read_without(dropped)
        return user not in order or header in order[: order.index(user)]

    def needs(self, path: str, header: str) -> Iterator[Use]:
        """Where a file first uses each name that only `header` declares."""
        symbols, source = self._symbols, self._symbols.source(path)
        for name, places in symbols.uses_in(path).items():
            before = source.text(places[0] - 1)
            if before in (".", "->", "struct") or places[0] in source.uses:
                continue
            if header.startswith("<"):
                is_own = name in self._system_names(header[1:-1]) and not symbols.macros(name)
            elif header in symbols.files_with(name):
                homes = {one.path for one in symbols.declarations(name, self._step)}
                homes.update(home for home, _ in symbols.macros(name, self._step))
                declared = symbols.declared_in(header).get(name, ())
                is_member = any(one.symbol.is_in_class for one in declared)
                is_own = homes == {header} and not is_member
            else:
                continue
            if is_own:
                yield Use(path, source, places[0])

    def is_little_used(self, path: str, header: str) -> bool:
        """Whether a log could hold the errors that a file would have without the header."""
        uses = self._symbols.uses_in(path)
        needed = (use.source.text(use.index) for use in self.needs(path, header))
        return sum(len(uses[name]) for name in needed) <= _MOST_USES

    def _system_names(self, header: str) -> list[str]:
        if self._step.language == "cpp" and header.removesuffix(".h") in _USUAL_IN_CPP:
            return []
        in_c = _C_NAMES.get(header[:-2], "") if header.endswith(".h") else ""
        return (in_c or _OTHER_NAMES.get(header, "")).split()


@lru_cache(maxsize=4)
def includes_of(symbols: Symbols, step: Step) -> Includes:
    return Includes(symbols, step)


def without_include(symbols: Symbols, path: str, include: Include) -> Edit:
    lines = Edit(include.directive.start, include.directive.end, "", path)
    return without_gap(symbols.codebase.files[path], lines)


def with_include(symbols: Symbols, path: str, spelled: str) -> Edit | None:
    """Adds `<name>` or `"name"` among a file's own includes of that sort, in order."""
    source = symbols.source(path)
    active = [one for one in source.includes if source.may_edit(one.start, one.end)]
    alike = [one for one in active if one.is_angled == spelled.startswith("<")]
    line = f"#include {spelled}\n"
    if following := [one for one in alike if one.path > spelled[1:-1]]:
        at = following[0].directive.start
    elif active:
        at = (alike or active)[-1].directive.end
    elif guard := [one for one in source.directives[:2] if one.name in ("define", "pragma")]:
        at, line = line_end(source.code, guard[0].start), f"\n{line}"
    else:
        return None
    return Edit(at, at, line, path)


def is_own_header(source: str, header: str) -> bool:
    """As `table.h` is to `table.c`."""
    return PurePosixPath(header).stem == PurePosixPath(source).stem


def spelling(include: Include) -> str:
    return f"<{include.path}>" if include.is_angled else f'"{include.path}"'


def forward_declaration(symbols: Symbols, path: str, record: Declared[Record]) -> range | None:
    """The tokens of `class Name;` in a file."""
    source = symbols.source(path)
    for at in symbols.uses_in(path).get(record.symbol.name, ()):
        is_alone = source.text(at - 2) != "friend" and source.text(at + 1) == ";"
        if is_alone and source.text(at - 1) in ("class", "struct"):
            return range(at - 1, at + 2)
    return None


def _c_name(header: str) -> str:
    """`string.h` for `cstring`."""
    return f"{header[1:]}.h" if header[:1] == "c" and header[1:] in _C_NAMES else header
