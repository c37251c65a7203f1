"""One mark that is missing, stray, mistyped or out of order, close to the error."""

from collections.abc import Iterator

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ..site import Candidate, Site
from .spans import class_bodies, is_value, statement_start

_MISTYPED_FOR = {
    ",": ";",
    ";": ",:",
    ":": ";",
    ".": ",;",
    "%": "&",
    "==": "=",
    ">>": ">",
    "<<": "<",
    "++": "+",
    "--": "-",
    "(": "[{",
    ")": "]}",
    "[": "({",
    "]": ")}",
    "{": "([",
    "}": ")]",
}
_OF_LVALUE = (Kind.NOT_ASSIGNABLE, Kind.NEEDS_LVALUE)
_OF_SYNTAX = (
    *(Kind.EXPECTED, Kind.STRAY_CHARACTER, Kind.UNCLOSED_QUOTE, Kind.MISSING, *_OF_LVALUE),
    *(Kind.INVALID_OPERANDS, Kind.NO_MATCHING_OPERATOR, Kind.NO_MATCHING_CALL),
)
_NEVER_CODE = set("`@\\$")
_CONDITIONS = ("if", "while", "switch")
COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||")
_COST_PER_TOKEN_AWAY = 0.15


def _is_syntax(site: Site) -> bool:
    return site.kind in _OF_SYNTAX


def _away(site: Site, index: int) -> float:
    """The cost of editing far from the error, which is at the faulty token or the one after."""
    distance = min(abs(index - site.at), abs(index - site.at + 1))
    return 0 if distance == 0 else 1 + _COST_PER_TOKEN_AWAY * distance


def insert_mark(site: Site) -> Iterator[Candidate]:
    if site.kind is not Kind.EXPECTED or site.at == 0:
        return
    last, ends_line = site.at - 1, site.starts_line(site.at) or site.text(site.at) == "}"
    is_operand = site.is_a(last, "word", "number", "string", "character")
    if is_operand or site.text(last) in (")", "]", "}", "++", "--"):
        yield site.append(last, ";", 0 if ends_line else 2)
        yield site.append(last, ",", 2.5 if ends_line else 1)
        for closer in (")", "]", "))", ");", ":"):
            yield site.append(last, closer, 0.5 + 0.5 * len(closer))
        if not ends_line:
            yield site.append(last, "*", 3)
            yield site.append(last, "?", 2)
    for index in site.nearby():
        if index != last and site.text(index + 1) in (")", ",", ";", "&&", "||", "==", "="):
            for closer in ")]":
                if closer in site.error.quoted:
                    yield site.append(index, closer, 2 + _away(site, index))


def separate_items(site: Site) -> Iterator[Candidate]:
    """`{1, 2 3}`, and a definition of a type without its `;`."""
    if site.kind is not Kind.EXPECTED:
        return
    are_items = all(site.is_a(at, "number", "character") for at in (site.at - 1, site.at))
    if are_items and site.text(site.at - 2) in (",", "{") and site.text(site.at + 1) in (",", "}"):
        yield site.cure(site.append(site.at - 1, ",", 0))
    for closer in (site.partners[body] for body in class_bodies(site).values()):
        if 0 <= site.at - closer <= 2 and site.starts_line(closer + 1):
            is_typedef = site.text(statement_start(site, site.partners[closer])) == "typedef"
            if not is_typedef and site.text(closer + 2) not in (";", ",", "[", "="):
                yield site.cure(site.append(closer, ";", 0))


def close_before_comparison(site: Site) -> Iterator[Candidate]:
    """`a[i < n` and `abs(x == y`. A subscript or an argument is seldom a comparison."""
    nearby = site.nearby()
    for opener, closer in ("()", "[]") if site.kind is Kind.EXPECTED else ():
        texts = list(map(site.text, nearby))
        if texts.count(opener) != texts.count(closer) + 1:
            continue
        unclosed: list[int] = []
        for index in nearby:
            if site.text(index) == opener:
                unclosed.append(index)
            elif site.text(index) == closer:
                del unclosed[-1:]
            elif site.text(index) in COMPARISONS and unclosed and is_value(site, unclosed[-1] - 1):
                yield site.append(index - 1, closer, 0)


def end_previous_line(site: Site) -> Iterator[Candidate]:
    """A line that lacks its `;` can run on into the next one before anything looks wrong."""
    first = site.at
    while not site.starts_line(first):
        first -= 1
    if first and site.text(first - 1) not in ";{}" and not site.tokens[first - 1].in_directive:
        yield site.append(first - 1, ";", 1.5)


def remove_mark(site: Site) -> Iterator[Candidate]:
    for index in site.nearby() if _is_syntax(site) else ():
        mark = site.text(index)
        if mark in _NEVER_CODE or not mark.isprintable():
            if not (mark == "\\" and site.is_a(index + 1, "word", "number")):
                yield site.remove(index, index, 0.5 + _away(site, index))
        elif mark in ",;()[]." or (_is_operator(site, index) and not _away(site, index)):
            yield site.remove(index, index, (1.5 if mark in ",;)" else 3) + _away(site, index))
        if mark + site.text(index + 1) == "[]" and site.at == index + 1:
            stop = index + 3 if site.text(index + 2) + site.text(index + 3) == "[]" else index + 1
            yield site.remove(index, stop, 0.5)


def drop_empty_subscripts(site: Site) -> Iterator[Candidate]:
    """`f(a[], b[])`, where each array is written as in its declaration."""
    empty = [at for at in site.nearby() if site.text(at) + site.text(at + 1) == "[]"]
    if site.kind is Kind.EXPECTED and len(empty) > 1 and site.at == empty[0] + 1:
        yield site.replace({at + step: "" for at in empty for step in (0, 1)}, 0.3)


def _is_operator(site: Site, index: int) -> bool:
    return site.is_a(index, "punctuation") and site.text(index) not in "{}#"


def retype_mark(site: Site) -> Iterator[Candidate]:
    for index in site.nearby() if _is_syntax(site) else ():
        mark, following = site.text(index), site.text(index + 1)
        for meant in _MISTYPED_FOR.get(mark, ()):
            yield site.replace({index: meant}, 1.8 + _away(site, index))
        are_marks = site.is_a(index, "punctuation") and site.is_a(index + 1, "punctuation")
        if are_marks and not _away(site, index):
            cost = 0 if mark + following in ("=<", "=>", ";)") else 3
            yield Candidate(
                Edit(site.tokens[index].start, site.tokens[index + 1].end, following + mark), cost
            )


def compare(site: Site) -> Iterator[Candidate]:
    """`if (a % 2 = 0)`. Outside a condition, `==` would throw the author's assignment away."""
    for index in site.nearby() if site.kind is Kind.NOT_ASSIGNABLE else ():
        if site.text(index) in _CONDITIONS:
            condition = range(index, site.partners.get(index + 1, index))
            if marks := [at for at in condition if site.text(at) == "="]:
                # `(c = getchar())` is meant as it stands.
                meant = [at for at in marks if site.text(at + 2) != "("] or marks
                yield site.replace(dict.fromkeys(meant, "=="), 0)
                yield from (site.replace({at: "=="}, 1) for at in marks)


def retype_all(site: Site) -> Iterator[Candidate]:
    """`for (i = 0, i < n, i++)` and `scanf("%d%d" &a &b)`."""
    nearby = site.nearby()
    for index in nearby:
        if site.text(index) == "for" and (closing := site.partners.get(index + 1)):
            header = range(index + 2, closing)
            marks = [at for at in header if site.text(at) in (",", ";", ":")]
            if len(marks) == 2:
                yield site.replace(dict.fromkeys(marks, ";"), 0)
    if site.kind is Kind.INVALID_OPERANDS and site.arguments["operator"] == "&":
        bare = [at - 1 for at in nearby if site.text(at) == "&" and site.text(at - 1) not in ",("]
        if bare:
            yield site.replace({at: site.text(at) + "," for at in bare}, 0)


def bracket_condition(site: Site) -> Iterator[Candidate]:
    """`if (a) && (b)`, `if a > b`, `if (a) || b)` and `else (a > b)`."""
    nearby = site.nearby()
    for index in nearby if site.kind in (Kind.EXPECTED, *_OF_LVALUE) else ():
        if site.text(index) == "else" and site.text(index + 1) == "(":
            yield site.append(index, " if", 0)
        if site.text(index) in _CONDITIONS and index < site.at and index + 1 in nearby:
            yield site.prepend(index + 1, "(", 1.5)
            for last in range(max(site.at, index + 2), nearby.stop):
                if site.starts_line(last + 1) or site.text(last + 1) == "{" or _ends(site, last):
                    texts = {index + 1: f"({site.text(index + 1)}", last: f"{site.text(last)})"}
                    yield site.replace(texts, 1)


def _ends(site: Site, index: int) -> bool:
    return site.text(index) == ")" and site.is_a(index + 1, "word")


RULES = (
    *(insert_mark, separate_items, close_before_comparison, end_previous_line, remove_mark),
    *(drop_empty_subscripts, retype_mark, compare, retype_all, bracket_condition),
)
