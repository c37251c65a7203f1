"""Small operations on text that every folder needs."""

import hashlib
import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def content_hash(*parts: str) -> str:
    """128 bits in hex, the same on every machine and in every release."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def normalize_text(text: str) -> str:
    """Text as a corpus stores it: no BOM, and `\\n` line ends."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """A stranger's text, with what would command a terminal spelled out."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def replace_line(code: str, line: int, text: str) -> str:
    """Apply a repair: `code` with its line `line` (from 1) replaced by `text`."""
    lines = code.split("\n")
    lines[line - 1] = text
    return "\n".join(lines)
