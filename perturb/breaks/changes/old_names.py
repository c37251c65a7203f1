"""The name that something might have had before it was renamed."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from ....project.symbols import Symbols
from ....syntax.words import RESERVED
from ... import names
from ...spelling import abbreviates
from ..local.inventing import is_in_style

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# What a rename changes a word from or to. `names` has the pairs that get mistaken for each other.
_NOUN_GROUPS = """
    valid ok, done finished, last final, first initial, entry item, table map, list array,
    info details, data payload, flags mode, limit bound, reader parser, writer emitter,
    manager registry, helper util, handler callback, timeout deadline, reply response,
    invalid bad, default standard, total sum, number num, start begin, end stop, stats metrics,
    internal impl, iterator iter, character char, integer int, document doc, variable var,
    environment env, dependency dep, dependencies deps, database db, memory mem, allocator alloc
"""
_VERB_GROUPS = """
    handle process, build make, compute calculate calc, run execute exec, print dump, scan walk,
    send transmit, recv receive, grow expand, flush sync, skip ignore, pick choose, apply commit,
    encode serialize, convert translate, record log
"""
_NOUNS, _VERBS = ([one.split() for one in it.split(",")] for it in (_NOUN_GROUPS, _VERB_GROUPS))
_SMALL_WORDS = frozenset(
    "a and as at by for from get has if in is no not of on or set t to with".split()  # noqa: SIM905
)
# A name still reads as one without a last word of these. `ExtractUserKey` does not.
_ENDINGS = frozenset(
    "count size len length name type number num info data value flag level index id ptr".split()  # noqa: SIM905
)
# What does something, such as a `Reader`, is not the object of its methods.
_DOERS = ("er", "or")
_ACCESS = frozenset(("get", "set", "is", "has", "new", "init", "close", "free"))
_SMALLEST_FAMILY = 6
_FAMILIES = {
    "function": names.for_function,
    "type": names.for_type,
    "variable": names.for_variable,
}


def old_name(
    symbols: Symbols,
    name: str,
    role: str,
    rng: Random,
    owner: str = "",
    endings: Sequence[str] = (),
) -> str | None:
    """One in the same style that the project does not have.

    `owner` is a member's class, and `endings` are the words that a type's name may have lost.
    """
    known = _FAMILIES.get(role, names.for_constant)(name)
    likely = [
        *(one for one in known if is_in_style(name, one) and not name.endswith(f"_{one}")),
        *_reworded(name, role),
        *_shortened(symbols, name),
    ]
    for options in (likely, list(_lengthened(name, role, owner, endings))):
        free = [one for one in options if one not in symbols.words and one not in RESERVED["cpp"]]
        # A short global may be the C library's.
        free = [one for one in free if owner or len(one) > 7 or not one.islower()]
        fitting = [
            one for one in free if _style(one) == _style(name) and _keeps_family(symbols, name, one)
        ]
        # A word that the project uses elsewhere is more likely to have been its choice.
        weights = [
            4 if all(word in symbols.words for word in names.words_of(one)) else 1
            for one in fitting
        ]
        if fitting:
            return rng.choices(fitting, weights)[0]
    return None


def _keeps_family(symbols: Symbols, name: str, old: str) -> bool:
    """One of many `yaml_parser_` functions never began with `yaml_reader_`."""
    ours, theirs = list(_WORD.finditer(name)), _WORD.findall(old)
    for word, other in zip(ours[:-1], theirs, strict=False) if len(ours) == len(theirs) else ():
        if not (abbreviates(word[0], other) or abbreviates(other, word[0])):
            prefix = name[: word.end()]
            return sum(one.startswith(prefix) for one in symbols.words) < _SMALLEST_FAMILY
    return True


def _style(name: str) -> tuple[object, ...]:
    """Its case, and the marks and the prefix that a project gives to all such names."""
    bare = name.strip("_")
    marks = re.match(r"_*(m_|k(?=[A-Z]))?", name), re.search(r"(_t|_*)$", name)
    is_mixed = not (bare.islower() or bare.isupper())
    return (
        *(one and one[0] for one in marks),
        bare[:1].isupper(),
        is_mixed,
        is_mixed and "_" in bare,
    )


def _cased(word: str, like: str) -> str:
    return (
        word.upper()
        if like.isupper() and len(like) > 1
        else word.title()
        if like.istitle()
        else word
    )


def _reworded(name: str, role: str) -> Iterator[str]:
    present = names.words_of(name)
    for word in _WORD.finditer(name):
        # Later in a name in camel case, `Record` or `Run` is a noun.
        is_verb = role == "function" and (word.start() == 0 or name.islower())
        # So is `handle` in `set_file_handle`, which has its verb.
        is_verb &= _ACCESS.isdisjoint(names.words_of(name[: word.start()]))
        for group in (one for one in _NOUNS + _VERBS * is_verb if word[0].lower() in one):
            for other in (one for one in group if one not in present):
                yield name[: word.start()] + _cased(other, word[0]) + name[word.end() :]


def _shortened(symbols: Symbols, name: str) -> Iterator[str]:
    """With a word lost that says little: a plain last one, or the group in a constant's name."""
    words = list(_WORD.finditer(name))
    full = [one for one in words if one[0].lower() not in _SMALL_WORDS and len(one[0]) > 1]
    for before, word in pairwise(words) if len(full) > 2 else ():
        is_ending = word is words[-1] and before in full and word[0].lower() in _ENDINGS
        is_group = name.isupper() and word is words[1] and word in full
        start, end = name[: word.start()], name[word.end() :]
        if (is_ending or is_group) and not end[:1].isdigit():
            # Not if it alone sets the name apart from another.
            alike = (one for one in symbols.words if one.startswith(start) and one.endswith(end))
            if all(one.startswith(name) for one in alike):
                yield name[: before.end()] + end


def _lengthened(name: str, role: str, owner: str, endings: Sequence[str]) -> Iterator[str]:
    """With a word that a rename dropped as needless: `node_next` for a `Node`'s `next`."""
    stem = re.sub(r"(_t|_+)$", "", name)
    tail, of_owner = name[len(stem) :], [one for one in names.words_of(owner) if len(one) > 2][-1:]

    def joined(first: str, second: str) -> str:
        if stem.isupper():
            return f"{first}_{second}".upper()
        return f"{first}_{second}" if stem.islower() else first + second[0].upper() + second[1:]

    if of_owner and of_owner[0] not in name.lower() and role in ("function", "variable"):
        if role == "variable" and stem[:1].islower() and not stem.startswith(("m_", "k")):
            yield joined(of_owner[0], stem) + tail
        elif len(names.words_of(stem)) == 1 and not of_owner[0].endswith(_DOERS):
            yield joined(stem, of_owner[0]) + tail
    elif not stem.lower().endswith((*endings, *_DOERS)):
        yield from (joined(stem, word) + tail for word in endings)
