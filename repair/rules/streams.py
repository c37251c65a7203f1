"""Reading and writing with C++ streams."""

from collections.abc import Iterator
from itertools import pairwise

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ..site import Candidate, Site
from .rewriting import MISMATCHES, OF_OPERATOR, mentions, put, std, wrap
from .spans import (
    Span,
    arguments,
    calls,
    is_value,
    operand_from,
    operand_to,
    statement_end,
    statement_start,
    top_level,
    written,
)

_STREAMS = ("cin", "cout", "cerr")
_LOOSER_THAN_SHIFT = ("&", "|", "^", "==", "!=", "<", ">", "<=", ">=", "&&", "||", "?")


def _statement(site: Site) -> tuple[str, list[int]]:
    """The stream that the error's statement begins with, and that statement's outer tokens."""
    start = statement_start(site, min(site.at, len(site.tokens) - 1))
    stream = next((at for at in range(start, site.at + 1) if site.text(at) in _STREAMS), None)
    if stream is None or (end := statement_end(site, stream)) is None:
        return "", []
    return site.text(stream), list(top_level(site, stream, end + 1))


def point_arrows(site: Site) -> Iterator[Candidate]:
    """`cin << a`, `cout >> a`, `cin > a` and `cout << a < endl`."""
    stream, tokens = _statement(site)
    if not stream or site.kind not in (*OF_OPERATOR, Kind.EXPECTED):
        return
    right, wrong = (">>", ("<<", ">", ",")) if stream == "cin" else ("<<", (">>", "<"))
    marks = [at for at in tokens if site.text(at) in wrong]
    for at in (at for at in marks if site.text(at - 1) == right):
        yield site.cure(site.remove(at, at, 0))
    if marks:
        is_comparison = any(site.text(at) == "<" and at != tokens[1] for at in marks)
        cost = 0.3 * (is_comparison and site.text(marks[-1] + 1) not in ("endl", "std"))
        yield site.cure(site.replace(dict.fromkeys(marks, right), cost))


def insert_arrow(site: Site) -> Iterator[Candidate]:
    """`cout << "n is " n;` and `cin >> a b;`."""
    stream, tokens = _statement(site)
    if site.kind is Kind.EXPECTED and site.at in tokens[1:-1] and not site.starts_line(site.at):
        if is_value(site, site.at) and site.text(site.at) not in _STREAMS:
            yield site.prepend(site.at, ">> " if stream == "cin" else "<< ", 0)
    elif stream and site.is_a(site.at, "string") and site.is_a(site.at + 1, "word"):
        yield site.append(site.at, " << ", 0)


def bracket_operand(site: Site) -> Iterator[Candidate]:
    """`cout << a & b << endl;`."""
    stream, tokens = _statement(site)
    if site.kind not in OF_OPERATOR or stream in ("", "cin"):
        return
    marks = [at for at in tokens if site.text(at) in ("<<", ";")]
    for before, after in pairwise(marks):
        inside = [at for at in tokens if before + 1 < at < after - 1]
        if any(site.text(at) in _LOOSER_THAN_SHIFT for at in inside):
            yield wrap(site, Span(before + 1, after - 1), "(", ")", 0.2)


def read_line(site: Site) -> Iterator[Candidate]:
    """One `getline` is for a string, and the other for an array."""
    for name in calls(site, "getline")[:1] if site.kind in MISMATCHES else ():
        given = [written(site, span) for span in arguments(site, name + 1)]
        closer = site.partners[name + 1]
        if site.text(name - 1) == "." and given and (stream := operand_to(site, name - 2)):
            parts = site.comma.join((written(site, stream), given[0], *given[2:]))
            yield put(site, Span(stream.first, closer), f"{std(site)}getline({parts})", 0)
        elif len(given) > 1 and mentions(site, "char ["):
            parts = site.comma.join((given[1], f"sizeof {given[1]}", *given[2:]))
            first = name - 2 * (site.text(name - 1) == "::")
            yield put(site, Span(first, closer), f"{given[0]}.getline({parts})", 0)


def pass_stream_by_reference(site: Site) -> Iterator[Candidate]:
    if site.kind is Kind.DELETED_FUNCTION and mentions(site, "stream"):
        texts = {}
        for at in site.places("ostream", "istream", "ofstream", "ifstream", "fstream"):
            is_parameter = site.is_a(at + 1, "word") and site.text(at + 2) in (",", ")")
            if is_parameter or site.text(at + 1) == "operator":
                texts[at] = f"{site.text(at)}&"
        if texts:
            yield site.cure(site.replace(texts, 0))


def read_only_variables(site: Site) -> Iterator[Candidate]:
    """`cin >> n >> endl;`."""
    if site.kind is Kind.NO_MATCHING_OPERATOR and site.text(site.at) == ">>":
        span = operand_from(site, site.at + 1)
        if span and site.text(span.last) == "endl":
            start, end = site.tokens[site.at - 1].end, site.tokens[span.last].end
            yield site.cure(Candidate(Edit(start, end, ""), 0))


RULES = (
    *(point_arrows, insert_arrow, bracket_operand),
    *(read_line, pass_stream_by_reference, read_only_variables),
)
