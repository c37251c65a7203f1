"""Whether one name is a slip of the fingers for another."""

import re

from rapidfuzz.distance import OSA

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {
    key: (row, column + row / 2)
    for row, keys in enumerate(_KEYBOARD)
    for column, key in enumerate(keys)
}
_LOOKALIKES = str.maketrans("01", "ol")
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
    return len(pairs) == 1 and _is_slip_in_word(*pairs[0], is_in_phrase=len(parts) > 1)


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def _is_slip_in_word(word: str, meant: str, *, is_in_phrase: bool) -> bool:
    longest, distance = max(len(word), len(meant)), OSA.distance(word, meant)
    if longest < _SHORTEST_SLIP:
        is_stray_key = len(word) == 2 and meant in word and _are_neighbours(word[0], word[1])
        return is_stray_key or (len(word) < len(meant) and word in meant)
    if re.sub("y$|ies$|ys$", "", word) == re.sub("y$|ies$|ys$", "", meant):
        return True
    if distance != 1:
        is_longer = word.startswith(meant) or meant.startswith(word)
        return distance == 2 and longest >= _VERY_LONG_WORD and not is_longer
    changed = [(a, b) for a, b in zip(word, meant, strict=False) if a != b]
    is_one_letter_changed = len(word) == len(meant) and len(changed) == 1
    if is_one_letter_changed and longest + is_in_phrase < _LONG_WORD:
        return _are_neighbours(*changed[0])  # `sum` and `num` are both words.
    return True


def _are_neighbours(key: str, other: str) -> bool:
    if key not in _KEYS or other not in _KEYS:
        return False
    return all(abs(a - b) <= 1 for a, b in zip(_KEYS[key], _KEYS[other], strict=True))
