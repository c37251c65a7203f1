"""Reads what a compiler prints."""

import re

from ..schemas import Diagnostic

_ERROR = re.compile(
    r"^(?P<file>[^\s:][^:\n]*):(?:(?P<line>\d+):)?(?:(?P<column>\d+):)? (?:fatal )?error: "
    r"(?P<message>.*)",
    re.MULTILINE,
)
_EXPANSION = re.compile(r"<stdin>:(\d+):(\d+): note: in expansion of macro")
_EXPANSION_CHAIN = re.compile(r"(?:\n(?: .*|In file included .*|.*: note: .* of macro .*))*")
_CONTEXT = re.compile(r"^<stdin>:(\d+):(\d+):   |from <stdin>:(\d+)|from <command-line>", re.M)

_PARTICULARS = re.compile(
    r" before .*|; did you mean .*|(;| \() ?have .*| \((first use|operand types) .*| \[-[Wf].*\]$"
)
_ALIAS = re.compile(r" \{aka ‘.*?’\}")
_QUOTED = re.compile(r"‘.*?’|\".*?\"")
_NUMBER = re.compile(r"\d+")


def first_error(output: str) -> Diagnostic | None:
    """The first error, placed at the program's own line even when it arose in a header."""
    error = _ERROR.search(output)
    if error is None:
        return None
    if error["file"] == "<stdin>":
        line, column = error["line"], error["column"]
    else:
        line, column = _place_that_led_to(error, output)
    return Diagnostic(
        int(line) if line else None, int(column) if column else None, error["message"]
    )


def _place_that_led_to(error: re.Match[str], output: str) -> tuple[str | None, str | None]:
    chain = _EXPANSION_CHAIN.match(output, error.end())
    if chain and (expansion := _EXPANSION.search(chain[0])):
        return expansion[1], expansion[2]
    # gcc prints a context only when it changes, so it may stand above an earlier warning.
    contexts = _CONTEXT.findall(output, 0, error.start())
    line, column, including_line = contexts[-1] if contexts else (None, None, None)
    return line or including_line, column


def error_class(message: str) -> str:
    """The message less what is particular to one program.

    Hints, the token that follows and the flag in brackets are cut off. A quotation becomes `_`
    unless it is only punctuation, and a number becomes `N`.
    """
    message = _ALIAS.sub("", _PARTICULARS.sub("", message))
    message = _QUOTED.sub(lambda quote: "_" if re.search(r"\w", quote[0]) else quote[0], message)
    return _NUMBER.sub("N", message)
