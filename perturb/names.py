"""Names that a project might have had in place of one that it has."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# The words of a group stand for one another in names.
_NOUN_GROUPS = """
    len length size, count num, buf buffer, str string, err error, ret res result rc, idx index,
    ptr pointer, ctx context, msg message, val value, pos position offset, cur curr current,
    prev previous, tmp temp, src source, dst dest, arg argument, param parameter, opt option,
    opts options, cfg config, cb callback, fn func, req request, addr address, dir directory,
    attr attribute, elem element item, iter iterator, cap capacity,
    ref reference, repo repository, obj object, conn connection, sock socket, cmd command,
    fmt format, seq sequence, ok success, type kind, state status, mutex lock, path filename
"""
# These stand only in the names of functions.
_VERB_GROUPS = """
    alloc allocate, init initialize setup, new create, make create, free destroy release,
    delete remove erase, add append insert, find lookup search, set update,
    start begin, stop finish, clear reset, read load, write save, check validate, cmp compare,
    copy clone dup, equal equals, has contains, emit write, parse decode
"""


def _others_in(groups: str) -> dict[str, list[str]]:
    others = defaultdict[str, list[str]](list)
    for group in map(str.split, groups.split(",")):
        for word in group:
            others[word] += (one for one in group if one != word)
    return dict(others)


_OTHER_NOUNS = _others_in(_NOUN_GROUPS)
_OTHER_WORDS = _others_in(f"{_NOUN_GROUPS}, {_VERB_GROUPS}")
_VERBS = frozenset(_others_in(_VERB_GROUPS))
# What another platform, or another project's wrapper, calls a function of the library.
LIBRARY = {
    "memcpy": ("memcpy_s",), "memmove": ("memmove_s",), "memset": ("memset_s",), "memcmp": (),
    "strcpy": ("strcpy_s",), "strncpy": ("strncpy_s",), "strcat": ("strcat_s",),
    "strlen": ("strnlen_s",), "strdup": ("_strdup", "xstrdup"), "strcasecmp": ("stricmp",),
    "snprintf": ("_snprintf",), "sprintf": ("sprintf_s",), "malloc": ("xmalloc",),
    "calloc": ("xcalloc",), "realloc": ("xrealloc",), "free": ("xfree",), "fopen": ("fopen_s",),
    "assert": ("ASSERT",), "make_pair": (), "make_shared": (), "make_unique": (),
}  # fmt: skip
# What another language, or another container, calls a method of the standard library.
LIBRARY_METHODS = {
    "size": ("length", "len"), "length": ("len", "size"), "empty": ("isEmpty", "is_empty"),
    "find": ("indexOf",), "insert": ("add",), "erase": ("remove",), "push_back": ("append", "push"),
    "substr": ("substring",), "front": ("first",), "back": ("last",), "count": ("has",),
    "append": ("push",), "c_str": ("cstr",), "what": ("message",), "str": ("toString",),
    **dict.fromkeys(("clear", "reset", "data", "get", "at", "swap", "compare"), ()),
    **dict.fromkeys(("read", "write", "lock", "unlock", "load", "release", "copy", "value"), ()),
}  # fmt: skip
_NOUNS = frozenset(
    """size count name value key type path length id level option flag item node file line token
    arg byte error result event field rule edge input output column mode number offset tag handle
    header message char pattern range version""".split()  # noqa: SIM905
)
_GET = re.compile(r"^[gG]et(?=[A-Z]\w\w)|(?:^|(?<=_))get_(?=[a-z]{3})")


def words_of(name: str) -> list[str]:
    """`["max", "file", "size"]` of `maxFileSize`, `max_file_size_` or `MAX_FILE_SIZE`."""
    return [word.lower() for word in _WORD.findall(name)]


def are_synonyms(name: str, other: str) -> bool:
    """Whether they differ in one word, and those two words mean the same."""
    ours, theirs = words_of(name), words_of(other)
    differing = [(a, b) for a, b in zip(ours, theirs, strict=False) if a != b]
    return len(ours) == len(theirs) and [b in _OTHER_WORDS.get(a, ()) for a, b in differing] == [
        True
    ]


@lru_cache(maxsize=4096)
def for_variable(name: str) -> tuple[str, ...]:
    """`buffer` for `buf`, `mutex` for `mutex_`, `fileSize` for `file_size`."""
    return (*_reworded(name) * 2, *_undecorated(name) * 2, *_recased(name), *_other_number(name))


@lru_cache(maxsize=4096)
def for_function(name: str) -> tuple[str, ...]:
    """`list_destroy` for `list_free`, `uv_close` for `uv__close`."""
    if name in LIBRARY or name.endswith("_"):
        return LIBRARY.get(name, ())
    reworded = _reworded(name, _OTHER_WORDS) * 3
    recased = [] if name.islower() else _recased(name)
    others = (_unprefixed, _without_get, _verb_moved, _with_suffix)
    return (*reworded, *recased, *(one for make in others for one in make(name)))


@lru_cache(maxsize=4096)
def for_method(name: str) -> tuple[str, ...]:
    """As `for_function`, and `getName` for `name`."""
    if name in LIBRARY_METHODS:
        return LIBRARY_METHODS[name]
    with_get = (f"get_{name}", f"get{name.title()}") if name in _NOUNS else ()
    return (*for_function(name), *with_get)


@lru_cache(maxsize=4096)
def for_constant(name: str) -> tuple[str, ...]:
    """`MAX_LENGTH` for `MAX_LEN`, `TYPE_VALUE` for `kTypeValue`, `NO_TOKEN` for `YAML_NO_TOKEN`."""
    is_k_style = name[:1] == "k" and name[1:2].isupper()
    in_capitals = ["_".join(words_of(name)[1:]).upper(), name[1:]] if is_k_style else []
    return (*_reworded(name) * 3, *in_capitals, *_unprefixed(name), *_other_number(name))


@lru_cache(maxsize=4096)
def for_type(name: str) -> tuple[str, ...]:
    """`loop` for `loop_t`, `git_buffer` for `git_buf`, `Option` for `Options`."""
    is_snake_case = name.islower() and "_" in name and not name.endswith(("_t", "_type"))
    suffixed = [name[:-2]] if name.endswith("_t") else [f"{name}_t"] * is_snake_case
    return (*_reworded(name) * 2, *suffixed, *_other_number(name))


def _reworded(name: str, others: Mapping[str, list[str]] = _OTHER_NOUNS) -> list[str]:
    found = []
    for word in _WORD.finditer(name):
        for other in others.get(word[0].lower(), ()):
            cased = other.upper() if word[0].isupper() else other
            cased = other.title() if word[0].istitle() else cased
            if other not in words_of(name):
                found.append(name[: word.start()] + cased + name[word.end() :])
    return found


def _recased(name: str) -> list[str]:
    """In another convention. Nobody writes a long C name such as `git_tree_walk` in camel case."""
    words = words_of(name)
    if name.isupper() or "".join(words) != name.replace("_", "").lower():
        return []
    if name.islower():
        return [words[0] + words[1].title()] if len(words) == 2 and "__" not in name else []
    return ["_".join(words), name[0].swapcase() + name[1:]] if name.isalpha() else []


def _undecorated(name: str) -> list[str]:
    """With the mark of a private field lost, or put in another way."""
    bare = name.removeprefix("m_").strip("_")
    others = [bare, bare, f"{bare}_" if name.startswith("m_") else f"m_{bare}"]
    return others if bare != name and bare[:1].isalpha() else []


def _unprefixed(name: str) -> list[str]:
    if "__" in name.strip("_"):
        return [name.replace("__", "_")] * 2
    _, _, rest = name.partition("_")
    return [rest] if "_" in rest and rest[0].isalpha() else []


def _with_suffix(name: str) -> list[str]:
    """The name of an inner form of the function."""
    if len(words_of(name)) < 3 or not name.islower():
        return []
    return [f"{name}_internal"]


def _verb_moved(name: str) -> list[str]:
    """`git_free_tree` for `git_tree_free`, or the reverse."""
    head, _, last = name.rpartition("_")
    prefix, mark, middle = head.rpartition("_")
    is_pair = name.islower() and middle.isalpha() and last.isalpha()
    return (
        [f"{prefix}{mark}{last}_{middle}"]
        * 2
        * (is_pair and (last in _VERBS) != (middle in _VERBS))
    )


def _without_get(name: str) -> list[str]:
    bare = _GET.sub("", name)
    return [bare[0].lower() + bare[1:] if name.startswith("get") else bare] * (bare != name)


def _other_number(name: str) -> list[str]:
    """The plural for the singular, or the reverse."""
    last = "".join(words_of(name)[-1:])
    if not name[-1].isalpha() or last.removesuffix("s") not in _NOUNS:
        return []
    return [name[:-1] if last.endswith("s") else name + ("S" if name.isupper() else "s")]
