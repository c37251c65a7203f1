"""The layout of gcc's output. clang and the linkers copy most of it."""

import re
from collections.abc import Iterator

PROGRAM = "<stdin>"
Place = tuple[str | None, str | None]

# Quoted source goes with the line above it, so that nothing in a program passes for a message.
_ENTRY = re.compile(
    r"^(?P<file>[^\s:][^:\n]*):(?:(?P<line>\d+):)?(?:(?P<column>\d+):)? "
    r"(?:fatal )?(?P<severity>error|warning|note): (?P<message>.*)"
    r"(?:\n.*\n[ |~]*\^[ ~]*$)?",
    re.MULTILINE,
)
_ERROR = re.compile(r"^\S.*: (?:fatal )?error: ", re.MULTILINE)
_EXPANSION = re.compile(r"<stdin>:(\d+):(\d+): note: in expansion of macro")
_EXPANSION_CHAIN = re.compile(r"(?:\n(?: .*|In file included .*|.*: note: .* of macro .*))*")
_CONTEXT = re.compile(r"^<stdin>:(\d+):(\d+):   |from <stdin>:(\d+)|from <command-line>", re.M)
_FIX_IT = re.compile(r'^fix-it:"<stdin>":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"$', re.MULTILINE)
# The bracket that ends a warning, such as ` [-Werror=format=]` or ` [-Werror,-Wformat]`.
WARNING_FLAG = re.compile(r" \[-W(?:error[=,](?:-W)?)?([\w+#-]+)[^\]]*\]$")
# From gcc 16 most notes are an indented list. A note's place follows it, if that is a new one.
_NESTED_NOTE = re.compile(
    r"^ +[•*] (?:note: |error: )?(?P<message>.*)(?:\n +(?P<place>[^\s:][^:\n]*:\d+(?::\d+)?):$)?",
    re.MULTILINE,
)
_STARTS_NESTING = re.compile(r"^  [•*] .*(?!\n[ ~]*\^)$", re.MULTILINE)
_NUMBERED_CANDIDATE = re.compile(r"^candidate (?:\d+|is): ")
_COUNT_OF_CANDIDATES = re.compile(r"there (?:is|are) \d+ candidates?")
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]|\x1b\]8;;.*?(?:\x07|\x1b\\)")
_UNDEFINED = re.compile(r"undefined (?:reference to [`'‘](.*)['’]$|symbol: (.*))", re.MULTILINE)


def entries(output: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Each error, warning and note, with its file, line, column, severity and message."""
    return _ENTRY.finditer(output, start)


def has_error(output: str) -> bool:
    return bool(_ERROR.search(output))


def with_plain_notes(after: str, place: str) -> str:
    """The output `after` a message at `place`, with nested notes as gcc 12 would print them."""

    def plain(note: re.Match[str]) -> str:
        nonlocal place
        place = note["place"] or place
        if _COUNT_OF_CANDIDATES.fullmatch(note["message"]):
            return ""
        return f"{place}: note: {_NUMBERED_CANDIDATE.sub('candidate: ', note['message'])}"

    # A line that starts with `*` in source that clang quotes is no note.
    return _NESTED_NOTE.sub(plain, after) if _STARTS_NESTING.search(after) else after


def without_colours(log: str) -> str:
    return _COLOUR.sub("", log)


def place_that_led_to(error: re.Match[str], output: str) -> Place:
    """The line and column in the program behind an error in a header."""
    chain = _EXPANSION_CHAIN.match(output, error.end())
    if chain and (expansion := _EXPANSION.search(chain[0])):
        return expansion[1], expansion[2]
    # A context is printed only when it changes, so it may stand above an earlier warning.
    contexts = _CONTEXT.findall(output, 0, error.start())
    line, column, including_line = contexts[-1] if contexts else (None, None, None)
    return line or including_line, column


def fix_its(output: str) -> Iterator[tuple[int, int, int, int, str]]:
    """What `-fdiagnostics-parseable-fixits` prints: two places, and the text to put between."""
    for found in _FIX_IT.finditer(output):
        line, column, end_line, end_column = map(int, found.groups()[:4])
        escaped = found[5].encode().decode("unicode_escape").encode("latin-1")
        yield line, column, end_line, end_column, escaped.decode(errors="replace")


def flag(message: str) -> str | None:
    found = WARNING_FLAG.search(message)
    return found[1] if found else None


def undefined_symbols(output: str) -> tuple[str, ...]:
    """As GNU's or LLVM's linker names them."""
    return tuple(dict.fromkeys(gnu or llvm for gnu, llvm in _UNDEFINED.findall(output)))
