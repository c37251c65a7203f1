"""A program as its author saved it: byte-order mark, line ends and all."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from ..schemas import RepairforgeError, normalize_text
from . import Place
from .atomic import rewrite
from .encoding import UTF8, nul_advice

MOST_BYTES = 1 << 20
_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n|\r|\n")
_SURROGATE = re.compile("[\ud800-\udfff]")
_NEITHER_TEXT_NOR_BYTE = re.compile("[\ud800-\udc7f\udd00-\udfff]")


def read_program(path: Place, encoding: str = UTF8) -> str:
    """A file's text, from which `program_bytes` gives back every byte.

    Of a file that is over the limit, enough is read for `refusal` to say so.
    """
    with open(path, "rb") as file:
        content = file.read(4 * MOST_BYTES + 8)
    try:
        return content.decode(encoding, "surrogateescape")
    except UnicodeError as error:
        raise RepairforgeError(
            f"{path} is not {encoding} text ({error}). Check --encoding."
        ) from None


def program_bytes(text: str, encoding: str = UTF8) -> bytes:
    return text.encode(encoding, "surrogateescape")


def rewrite_program(path: Place, original: str, repaired: str, encoding: str = UTF8) -> None:
    """Save `repaired` over the file from which `read_program` gave `original`."""
    try:
        old, new = program_bytes(original, encoding), program_bytes(repaired, encoding)
    except UnicodeError:
        raise RepairforgeError(f"The repair of {path} cannot be saved as {encoding}.") from None
    with open(path, "rb") as file:
        saved = file.read(len(old) + 1)
    if saved != old and saved.decode(encoding, "surrogateescape") == original:
        raise RepairforgeError(
            f"Saving {path} as {encoding} would change other bytes of it, so it is kept. "
            "Give --encoding its exact name, such as utf-16-be."
        )
    rewrite(path, old, new)


def rewrite_programs(changes: Sequence[tuple[Place, str, str]], encoding: str = UTF8) -> None:
    """`rewrite_program` for each path, original and repair. If one fails, none stays changed."""
    done = []
    try:
        for path, original, repaired in changes:
            rewrite_program(path, original, repaired, encoding)
            done.append((path, repaired, original))
    except BaseException:
        for undoing in reversed(done):
            rewrite_program(*undoing, encoding)
        raise


def refusal(code: str, *, any_bytes: bool = False) -> str | None:
    """Why the text cannot be taken as a program, if it cannot.

    With `any_bytes`, bytes that `read_program` could not decode pass, as they do in C and C++.
    """
    if len(code.encode(errors="replace")) > MOST_BYTES:
        return f"it is over the limit of {MOST_BYTES:,} bytes"
    if "\0" in code:
        return nul_advice(code, has_option=any_bytes)
    if (_NEITHER_TEXT_NOR_BYTE if any_bytes else _SURROGATE).search(code):
        return "it is not UTF-8 text; save it as UTF-8"
    return None


def restore_layout(original: str, repaired: str) -> str:
    """`repaired`, which has plain line ends, saved in the way that `original` was."""
    old = normalize_text(original).removesuffix("\n").split("\n")
    new = repaired.removesuffix("\n").split("\n")
    old_ends = _LINE_END.findall(original)
    usual = Counter(old_ends or ["\n"]).most_common(1)[0][0]
    ends = [usual] * len(new)
    for block in Levenshtein.opcodes(old, new):
        kept = old_ends[block.src_start : block.src_end][: block.dest_end - block.dest_start]
        ends[block.dest_start : block.dest_start + len(kept)] = kept
    if len(old_ends) < len(old):
        ends[-1] = ""
    mark = _BOM if original.startswith(_BOM) else ""
    return mark + "".join(line + end for line, end in zip(new, ends, strict=True))
