"""Whether there is a reason to put one name in place of another.

Any name of the right type makes `a + rate` compile, so compiling proves nothing. The old name must
be a slip of the new one, or else a variant of it that the program itself speaks for.
"""

import re
from collections import Counter
from itertools import zip_longest

from rapidfuzz.distance import OSA

from ..schemas import Language
from ..syntax import Source, code_tokens
from ..syntax.words import BASIC_TYPES, CPP_KEYWORDS

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(_KEYBOARD)
    for column, key in enumerate(keys)
}
_LOOKALIKES = str.maketrans("01", "ol")
_VALUE_KEYWORDS = {"true", "false", "nullptr", "this"}
_OTHER_KEYWORDS = (CPP_KEYWORDS | BASIC_TYPES) - _VALUE_KEYWORDS
# `max`, `Row` and `2` in `maxRow2`.
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SHORTEST_SLIP, _LONG_WORD, _VERY_LONG_WORD = 3, 6, 9


def is_slip(name: str, meant: str) -> bool:
    """Whether the fingers could have typed `name` for `meant`.

    `conut`, `readFile` for `read_file`, and `entrys` are slips. `sum2` for `sum`, `pos_x` for
    `pos_y`, `min_size` for `max_size`, and `SLOTS` for `slot` are other names.
    """
    plain, plain_meant = (_plain(one) for one in (name, meant))
    if plain.translate(_LOOKALIKES) == plain_meant.translate(_LOOKALIKES):
        return True
    if name.isupper() != meant.isupper() or re.findall(r"\d+", name) != re.findall(r"\d+", meant):
        return False
    parts, meant_parts = (_PART.findall(one) for one in (name, meant))
    if len(parts) != len(meant_parts):  # The slip may have hit a capital or an underscore.
        return len(plain_meant) >= _LONG_WORD and sorted(plain) == sorted(plain_meant)
    pairs = [(a.lower(), b.lower()) for a, b in zip(parts, meant_parts, strict=True) if a != b]
    return len(pairs) == 1 and _is_slip_in_word(*pairs[0])


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def _is_slip_in_word(word: str, meant: str) -> bool:
    longest, distance = max(len(word), len(meant)), OSA.distance(word, meant)
    if longest < _SHORTEST_SLIP:
        return len(word) < len(meant) and word in meant
    if re.sub("y$|ies$|ys$", "", word) == re.sub("y$|ies$|ys$", "", meant):
        return True
    if distance != 1:
        is_longer = word.startswith(meant) or meant.startswith(word)
        return distance == 2 and longest >= _VERY_LONG_WORD and not is_longer
    changed = [(a, b) for a, b in zip_longest(word, meant) if a != b]
    is_one_letter_changed = len(word) == len(meant) and len(changed) == 1
    if is_one_letter_changed and longest < _LONG_WORD:
        return _are_neighbours(*changed[0])  # `sum` and `num` are both words.
    return True


def _are_neighbours(key: str, other: str) -> bool:
    if key not in _KEYS or other not in _KEYS:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYS[key], _KEYS[other], strict=True))


def unfounded_swap(old: str, new: str, language: Language) -> tuple[str, str] | None:
    """A name that the change from `old` to `new` replaces for no reason, and what replaces it."""
    if re.sub(r"\W|_", "", old) == re.sub(r"\W|_", "", new):
        return None  # Only marks and spaces moved.
    before, after = _operands(old), _operands(new)
    lost = [name for name in before - after if name.isidentifier() and name not in CPP_KEYWORDS]
    gained = list(after - before)
    for name in sorted(set(lost) - BASIC_TYPES) if gained else ():
        if not any(_is_founded(name, other, old, language) for other in gained):
            return name, gained[0]
    return None


def _operands(code: str) -> Counter[str]:
    return Counter(token.text for token in code_tokens(code) if token.kind in ("word", "number"))


def _is_founded(name: str, other: str, code: str, language: Language) -> bool:
    if other in _OTHER_KEYWORDS:
        return OSA.distance(name.lower(), other) <= max(1, len(other) // 3)
    if is_slip(name, other):
        return True
    source = Source(code, language)
    if not _are_variants(name, other):
        is_near = len(name) == len(other) >= _SHORTEST_SLIP and OSA.distance(name, other) == 1
        return is_near and name.isalpha() and _is_used_alike(name, other, source, "[")
    return (
        _is_never_read(other, source)
        or _is_only_declared(name, source)
        or (len(name) < len(other) and _is_used_alike(name, other, source, "[("))
    )


def _are_variants(name: str, other: str) -> bool:
    """One word, spelled out and cut short or numbered: `rev` and `reverse`, `term` and `term1`."""
    short, long = sorted((name, other), key=len)
    return long.startswith(short) and bool(re.fullmatch(r"[a-z]*\d*", long[len(short) :]))


def _is_never_read(name: str, source: Source) -> bool:
    """A local variable is given a value that the program would otherwise throw away."""
    declared = [one for one in source.outline.variables if one.name == name]
    if len(declared) != 1 or declared[0].place != "local":
        return False
    places = [index for index in source.where(name) if index != declared[0].index]
    written = {source.tokens[at].line for at in places if _is_written(at, source)}
    has_value = bool(written or declared[0].value)
    return has_value and all(source.tokens[at].line in written for at in places)


def _is_written(index: int, source: Source) -> bool:
    return source.text(index + 1) in ("=", "+=", "-=", "*=") or source.text(index - 1) == ">>"


def _is_only_declared(name: str, source: Source) -> bool:
    """The slip is in the declaration, and every use has the other spelling."""
    variables = source.outline.variables
    declared = [one.index for one in variables if one.name == name and not one.is_in_class]
    return len(declared) == 1 and source.where(name) == declared


def _is_used_alike(name: str, other: str, source: Source, openers: str) -> bool:
    """The program declares `other`, and indexes both or calls both, as in `a[i]` and `arr[i]`."""

    def brackets(word: str) -> set[str]:
        uses = (at for at in source.where(word) if source.text(at - 1) not in (".", "->"))
        return {source.text(at + 1) for at in uses} & set(openers)

    own = {one.name for one in (*source.outline.variables, *source.outline.functions)}
    return other in own and bool(brackets(name) & brackets(other))
