"""What fingers do to a word."""

from random import Random

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    key: "".join(
        other[max(column - 1, 0) : column + 2] for other in _KEYBOARD[max(row - 1, 0) : row + 2]
    ).replace(key, "")
    for row, keys in enumerate(_KEYBOARD)
    for column, key in enumerate(keys)
}


def slip(word: str, rng: Random) -> str:
    """The word with a letter lost, added, swapped with the next, or struck beside its key."""
    at = rng.randrange(len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    near = rng.choice(_NEIGHBOURS.get(letter.lower(), letter))
    near = near.upper() if word[at:][:2].isupper() and at else near  # Shift is still held.
    slips = [head + near + tail, head + letter + rng.choice((letter, near)) + tail]
    if len(word) > 1:
        slips += (head + tail, head + tail, word[:-1], head + tail[:1] + letter + tail[1:])
    return rng.choice([one for one in slips if one != word and one.isidentifier()] or [word])


def other_case(word: str, rng: Random) -> str:
    """The word with its first letter, or all of it, in the other case."""
    first = word[0].swapcase() + word[1:]
    cases = (first, first, word.upper()) if word.islower() else (word.lower(), word.lower(), first)
    return rng.choice(cases)


def abbreviates(short: str, long: str) -> bool:
    """Whether the letters of `short` come in that order in `long`, as `pb` in `push_back`."""
    letters = iter(long.lower())
    return all(letter in letters for letter in short.lower() if letter.isalpha())
