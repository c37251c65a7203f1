"""Text from bytes. The encoding is the user's to name: none is guessed."""

import codecs
import re

from ..schemas import RepairforgeError

UTF8 = "utf-8"
_SURROGATE = re.compile("[\ud800-\udfff]")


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


def looks_like_utf16(text: str) -> bool:
    """For messages: read as UTF-8, such a file has a NUL beside its first letter."""
    return "\0" in text[:4]


def utf16_advice(*, has_option: bool = True) -> str:
    cure = "pass --encoding utf-16" if has_option else "save it as UTF-8"
    return f"it is not UTF-8 text, and looks like UTF-16; {cure}"


def nul_advice(text: str) -> str:
    line = text.count("\n", 0, text.index("\0")) + 1
    return f"its line {line} holds a NUL byte; remove it"


def with_replacements(text: str) -> str:
    """Text that can be stored: U+FFFD stands for each byte that could not be decoded."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def with_escapes(name: str) -> str:
    """A name that can be stored, and that stays apart from others: such a byte is spelled out."""
    return name if name.isascii() else _SURROGATE.sub(lambda c: f"\\x{ord(c[0]) & 255:02x}", name)
