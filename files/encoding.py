"""Text from bytes. The encoding is the user's to name: none is guessed."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from ..schemas import RepairforgeError

UTF8 = "utf-8"
_SURROGATE = re.compile("[\ud800-\udfff]")


class NotTextError(RepairforgeError):
    """A file is not text in the encoding that it was opened with."""


@contextmanager
def open_text(
    stream: IO[bytes], name: str, encoding: str | None = UTF8, newline: str | None = None
) -> Iterator[IO[str]]:
    """The text of `stream`, which stays open. A byte that cannot be decoded becomes a surrogate.

    `encoding` is None for a file that must be UTF-8, since no --encoding applies to it.
    """
    is_utf8 = encoding in (None, UTF8)
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    text = io.TextIOWrapper(
        buffered, "utf-8-sig" if is_utf8 else encoding, "surrogateescape", newline
    )
    try:
        if is_utf8 and b"\0" in buffered.peek(4)[:4]:  # As beside the first letter of UTF-16.
            raise NotTextError(f"{name}: it is not UTF-8 text; {_cure(bool(encoding))}.")
        yield text
    except UnicodeError:
        raise NotTextError(f"{name} is not {encoding} text. Check --encoding.") from None
    finally:
        if not stream.closed:
            text.detach().detach()  # Else the wrappers would close it.


def encoding_named(name: str) -> str:
    """The usual spelling of a text encoding's name."""
    try:
        b"text".decode(name, "replace")  # Some codecs, such as base64, are not for text.
    except (LookupError, ValueError):
        raise RepairforgeError(
            f"--encoding: {name!r} is not an encoding. Try utf-16, cp1252, cp1251 or gbk."
        ) from None
    # Every reader takes a byte-order mark anyway.
    return codecs.lookup(name).name.removesuffix("-sig")


def nul_advice(text: str, *, has_option: bool = True) -> str:
    line = text.count("\n", 0, text.index("\0")) + 1
    return f"its line {line} holds a NUL byte; remove it, or {_cure(has_option)}"


def _cure(has_option: bool) -> str:
    return "if it is UTF-16, pass --encoding utf-16" if has_option else "save it as UTF-8"


def with_replacements(text: str) -> str:
    """Text that can be stored: U+FFFD stands for each byte that could not be decoded."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def with_escapes(name: str) -> str:
    """A name that can be stored, and that stays apart from others: such a byte is spelled out."""
    return name if name.isascii() else _SURROGATE.sub(lambda c: f"\\x{ord(c[0]) & 255:02x}", name)
