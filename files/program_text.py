"""A program as its author saved it: byte-order mark, line ends and all."""

import difflib
import json
import re
from collections import Counter

from rapidfuzz.distance import Levenshtein

from ..schemas import normalize_text

MOST_BYTES = 1 << 20
_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n|\r|\n")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def refusal(code: str) -> str | None:
    """Why the text cannot be taken as a program, if it cannot."""
    if len(code.encode(errors="replace")) > MOST_BYTES:
        return f"it is over the limit of {MOST_BYTES:,} bytes"
    if _NOT_TEXT.search(code):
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


def unified_diff(name: str, original: str, repaired: str, *, git_style: bool = False) -> str:
    """A diff that `patch -p0` applies byte for byte, or with `git_style` names, `git apply`."""
    old, new = (f"a/{name}", f"b/{name}") if git_style else (name, name)
    lines = difflib.unified_diff(_lines(original), _lines(repaired), _label(old), _label(new))
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _label(name: str) -> str:
    if re.search(r'[\t\n\r"\\]', name):
        return json.dumps(name, ensure_ascii=False)
    return f"{name}\t" if " " in name else name  # Else `patch` would end the name at the space.


def _lines(text: str) -> list[str]:
    """As `patch` sees them: `str.splitlines` would also split at form feeds."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)
