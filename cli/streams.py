"""The standard streams, which may be closed, full, or a pipe that nobody reads."""

import codecs
import io
import os
import sys
from contextlib import suppress
from typing import Any

_BYTES_OR_ESCAPES = "repairforge-bytes-or-escapes"


def prepare() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # This also takes the free descriptor, which the next file to be opened would get.
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode, errors="backslashreplace"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error(_BYTES_OR_ESCAPES, _bytes_or_escapes)
        sys.stdout.reconfigure(errors=_BYTES_OR_ESCAPES)


def tell(message: str) -> None:
    """The last word of a command, if there is anyone to read it."""
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)


def discard_unwritable() -> None:
    """Else Python would try again at exit, print its failure and change the exit status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _bytes_or_escapes(error: Any) -> tuple[str | bytes, int]:
    """A file's undecodable bytes go out as they came, so that a printed diff applies to it."""
    try:
        return codecs.lookup_error("surrogateescape")(error)
    except UnicodeError:  # A character that the terminal's encoding lacks.
        return codecs.lookup_error("backslashreplace")(error)
