"""A name whose meaning everybody knows but nothing defines, and one that the library has taken."""

import re
from collections.abc import Iterator

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ..site import Candidate, Site
from .headers import after_includes
from .names import unknown_name
from .spans import arguments

_PI = "3.14159265358979323846"
# POSIX has these, and strict C does not.
_CONSTANTS = {"M_PI": _PI, "M_E": "2.7182818284590452354", "M_SQRT2": "1.41421356237309504880"}
_USUAL_MACROS = {"PI": _PI, "pb": "push_back", "mp": "make_pair", "fi": "first", "se": "second"}
_MACRO_FUNCTIONS = {"max": "((a) > (b) ? (a) : (b))", "min": "((a) < (b) ? (a) : (b))"}
_USUAL_TYPES = {
    **dict.fromkeys(("ll", "LL", "lli", "int64", "i64"), "long long"),
    **dict.fromkeys(("ull", "ULL", "uint64", "u64"), "unsigned long long"),
    "ld": "long double",
    "uint": "unsigned int",
    "pii": "std::pair<int, int>",
    "pll": "std::pair<long long, long long>",
    "vi": "std::vector<int>",
}
_FOREIGN = {
    "null": "NULL",
    "None": "NULL",
    "nullptr": "NULL",
    "True": "true",
    "False": "false",
    "boolean": "bool",
    "String": "string",
    "__int64": "long long",
    "scanf_s": "scanf",
    "printf_s": "printf",
    "stricmp": "strcasecmp",
}
_CLASHES = (Kind.AMBIGUOUS_NAME, Kind.REDECLARED_AS_OTHER_KIND, Kind.CONFLICTING_TYPES)
_ALTERNATIVE_TOKENS = ("not", "and", "or", "xor", "new", "delete", "class", "union", "this")
_TYPE_ENDS = ("int", "long", "bool", "char", "double", "float", "void", "ll", "LL")


def define_as_usual(site: Site) -> Iterator[Candidate]:
    """`M_PI`, `ll` and `pb`."""
    if not (name := unknown_name(site)) or not (places := site.places(name)):
        return
    place = after_includes(site)
    is_variable = any(site.text(at + 1) in ("=", "[", "++") for at in places)
    if name in _CONSTANTS:
        yield site.cure(Candidate(Edit(place, place, f"#define {name} {_CONSTANTS[name]}\n"), 0))
    elif name in _FOREIGN:
        yield site.cure(site.replace(dict.fromkeys(places, _FOREIGN[name]), 0.2))
    elif name in _MACRO_FUNCTIONS and site.language == "c" and not is_variable:
        if all(len(arguments(site, at + 1)) == 2 and site.text(at + 1) == "(" for at in places):
            macro = f"#define {name}(a, b) {_MACRO_FUNCTIONS[name]}\n"
            yield site.cure(Candidate(Edit(place, place, macro), 0))
    elif name in _USUAL_MACROS and not is_variable:
        yield Candidate(Edit(place, place, f"#define {name} {_USUAL_MACROS[name]}\n"), 0.5)
    elif name in _USUAL_TYPES and not is_variable:
        # The author may have defined it in the other case, and slipped here.
        cost = 1.5 if site.places(name.swapcase()) else 0
        yield site.cure(
            Candidate(Edit(place, place, f"typedef {_USUAL_TYPES[name]} {name};\n"), cost)
        )


def rename_clash(site: Site) -> Iterator[Candidate]:
    """The program's own `y1`, `pow` or `next` meets the library's, or its name is a keyword."""
    name = _clashing_name(site)
    if not name or site.places(f"{name}_"):
        return
    own = [at for at in site.places(name) if site.text(at - 1) not in (".", "->", "::")]
    own = [at for at in own if not _is_header_name(site, at)]
    if own and site.text(own[0] + 1) != "(":  # A variable's name may also be called as a function.
        own = [at for at in own if site.text(at + 1) != "("]
    if own:
        yield site.cure(site.replace(dict.fromkeys(own, f"{name}_"), 0.2))


def _clashing_name(site: Site) -> str | None:
    name = site.text(site.at)
    if site.kind is Kind.EXPECTED:
        is_declared = name in _ALTERNATIVE_TOKENS and site.text(site.at - 1) in _TYPE_ENDS
        return name if is_declared else None
    if site.kind in (*_CLASHES, Kind.CONFLICTING_DECLARATION):
        with_library = any(not note.is_in_program for note in site.error.notes)
        named = re.findall(r"\w+", " ".join(site.error.quoted[:1]).partition("(")[0])
        found = [at for at in site.nearby() if at >= site.at and site.text(at) in named]
        return site.text(found[0]) if found and with_library else None
    return None


def _is_header_name(site: Site, index: int) -> bool:
    return "include" in (site.text(index - 2), site.text(index - 4))


RULES = (define_as_usual, rename_clash)
