"""A name or keyword that is misspelled, or has gained or lost a space."""

from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ...judge.careful.words import is_alike
from ...syntax.words import BASIC_TYPES, C_KEYWORDS, CPP_KEYWORDS
from ..checker import undefined_name
from ..site import Candidate, Site
from .library import HEADER_OF

KEYWORDS = {"c": (C_KEYWORDS | BASIC_TYPES) - {"bool"}, "cpp": CPP_KEYWORDS | BASIC_TYPES}
_UNKNOWN = (
    *(Kind.UNDECLARED, Kind.UNDECLARED_SCOPE, Kind.UNKNOWN_TYPE),
    *(Kind.NOT_IN_NAMESPACE, Kind.NO_MEMBER),
)
_LOOKS_LIKE_DIGIT = {"o": "0", "O": "0", "l": "1"}
_MOST_RESPELLINGS = 6


def unknown_name(site: Site) -> str | None:
    """The name that the compiler or the linker does not know."""
    return site.arguments["name"] if site.kind in _UNKNOWN else undefined_name(site.error)


def uses(site: Site, name: str) -> list[int]:
    """Where `name` stands, from the error to the end of its function."""
    blocks = site.enclosing_blocks(site.at)
    stop = site.partners.get(blocks[0], len(site.tokens)) if blocks else len(site.tokens)
    first = site.nearby().start if site.text(site.at) != name else site.at
    return [index for index in site.places(name) if first <= index < stop]


def take_hint(site: Site) -> Iterator[Candidate]:
    """The name or operator that the compiler suggests."""
    hint = site.arguments.get("suggestion")
    if hint in ("->", "."):
        for index in site.nearby():
            if site.text(index) in ("->", "."):
                yield site.replace({index: hint}, 1 + 0.1 * abs(index - site.at))
    elif hint and (name := unknown_name(site)) and (places := uses(site, name)):
        is_qualified = hint.endswith(f"::{name}")
        places = [at for at in places if not is_qualified or site.text(at - 1) != "::"]
        if places:
            change = site.replace(dict.fromkeys(places, hint), 0.5 if is_qualified else 2)
            yield change._replace(is_cure=is_qualified)


def respell_unknown(site: Site) -> Iterator[Candidate]:
    """Use a like name that the program or the library has, wherever the unknown one stands."""
    if not (name := unknown_name(site)):
        return
    if name == "main":
        for index, token in enumerate(site.tokens):
            if site.text(index + 1) == "(" and OSA.distance(token.text.lower(), name) <= 1:
                yield site.replace({index: name}, 1)
    elif places := uses(site, name):
        for cost, other in sorted(_respellings(site, name))[:_MOST_RESPELLINGS]:
            yield site.replace(dict.fromkeys(places, other), cost)
        if name in _LOOKS_LIKE_DIGIT:
            yield site.replace(dict.fromkeys(places, _LOOKS_LIKE_DIGIT[name]), 1.5 + (name == "l"))


def _respellings(site: Site, name: str) -> Iterator[tuple[float, str]]:
    own = Counter(token.text for token in site.tokens if token.kind == "word")
    recent = {token.text for token in site.tokens[max(site.at - 12, 0) : site.at + 8]}
    for other in {*own, *HEADER_OF[site.language]} - KEYWORDS[site.language] - {name}:
        cost = 1.0 if other not in own else -0.5 if other in recent else 0.0
        if other.lower() == name.lower():
            yield cost + 0.5, other
        elif is_alike(name, other):
            yield cost + 0.5 + 0.5 * OSA.distance(name.lower(), other.lower()), other
        elif other in own and (other.startswith(name) or name.startswith(other)):
            yield cost + 2.5 + 0.1 * abs(len(name) - len(other)), other
        elif other in recent and len(other) == len(name) == 1:
            yield 4.5, other


def respell_keyword(site: Site) -> Iterator[Candidate]:
    """`whlie (x) {` reads as a call, so the error names something else."""
    keywords = KEYWORDS[site.language]
    counts = Counter(token.text for token in site.tokens)
    for index in site.nearby():
        word = site.text(index)
        if site.is_a(index, "word") and word not in keywords and len(word) > 1:
            for keyword in sorted(keywords):
                if (slips := OSA.distance(word.lower(), keyword)) <= 1:
                    doubt = (len(word) < 3) + (counts[word] > 1)
                    yield site.replace({index: keyword}, 0.5 + slips * (0.5 + 1.5 * doubt))


def mend_space(site: Site) -> Iterator[Candidate]:
    """`return0`, `size of`, `is prime` and `1 ll`."""
    name = unknown_name(site) or ""
    known = {token.text for token in site.tokens} | KEYWORDS[site.language]
    for index in site.nearby():
        word = site.text(index)
        for keyword in ("return", "else", "case", "int", "float", "char", "double", "long", "void"):
            rest = word.removeprefix(keyword)
            if rest and rest != word and (word == name or rest in known):
                yield site.replace({index: f"{keyword} {rest}"}, 0)
        if site.is_a(index, "number") and site.text(index + 1) in ("ll", "LL", "ull", "ULL"):
            spaced = [at for at in site.places(site.text(index + 1)) if site.is_a(at - 1, "number")]
            gaps = [(site.tokens[at - 1].end, site.tokens[at].start) for at in spaced]
            if gaps := [gap for gap in gaps if "\n" not in site.code[slice(*gap)]]:
                yield site.cure(site.rewrite(dict.fromkeys(gaps, ""), 0))
        if f"{word}_{site.text(index + 1)}" in known:
            gap = (site.tokens[index].end, site.tokens[index + 1].start)
            yield site.cure(Candidate(Edit(*gap, "_"), 0))
        if site.is_a(index, "word") and (joined := word + site.text(index + 1)) in known - {word}:
            yield Candidate(Edit(site.tokens[index].start, site.tokens[index + 1].end, joined), 0.5)


RULES = (take_hint, respell_unknown, respell_keyword, mend_space)
