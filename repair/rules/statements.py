"""The standard cures for `main`, `switch`, lambdas and array bounds, and for text that strayed."""

from collections.abc import Iterator

from ...compiler.kinds import Kind
from ..site import Candidate, Site
from .spans import operand_from, statement_start, top_level

_MOST_STRAY_TOKENS = 2


def return_int(site: Site) -> Iterator[Candidate]:
    """`void main`, and `int main` where a macro has made `int` a wider type."""
    if site.kind is not Kind.MAIN_NOT_INT:
        return
    is_redefined = any(site.text(at + 1) == "int" for at in site.places("define"))
    meant = "signed" if is_redefined else "int"
    for main in (at for at in site.places("main") if site.text(at + 1) == "("):
        first = statement_start(site, main)
        if first < main:
            body = site.partners.get(main + 1, main) + 1
            returns = range(body, site.partners.get(body, body))
            changes = {(site.tokens[first].start, site.tokens[main - 1].end): meant}
            for at in returns:
                if site.text(at) == "return" and site.text(at + 1) == ";":
                    changes[site.tokens[at].end, site.tokens[at].end] = " 0"
            yield site.cure(site.rewrite(changes, 0))


def enclose_case(site: Site) -> Iterator[Candidate]:
    """A case declares a variable, which the jump to the next case would skip."""
    blocks = site.enclosing_blocks(site.at)
    if site.kind is not Kind.JUMP_PAST_INITIALIZATION or not blocks:
        return
    inside = list(top_level(site, blocks[-1] + 1, site.at + 1))
    labels = [at for at in inside if site.text(at) in ("case", "default")]
    if len(labels) < 2:
        return
    colon = next((at for at in inside if at > labels[-2] and site.text(at) == ":"), None)
    if colon is not None:
        closing = site.line_above(labels[-1], "}", 0)
        end = site.tokens[colon].end
        yield site.cure(site.rewrite({(end, end): " {", closing[:2]: closing.text}, 0))


def capture(site: Site) -> Iterator[Candidate]:
    if site.kind is Kind.NOT_CAPTURED:
        for body in reversed(site.enclosing_blocks(site.at)):
            head = range(statement_start(site, body), body)
            for index in head:
                if site.text(index) == "[" and site.text(index + 2) in ("(", "{"):
                    yield site.cure(site.append(index, "&", 0))


def make_bound_constant(site: Site) -> Iterator[Candidate]:
    """`int n = 100; int a[n];` outside a function."""
    if site.kind not in (Kind.NOT_CONSTANT, Kind.VARIABLE_BOUND):
        return
    for name in dict.fromkeys(site.text(at) for at in site.nearby() if site.is_a(at, "word")):
        index = site.places(name)[0]
        first = statement_start(site, index)
        if site.text(index + 1) != "=" or first == index or index >= site.nearby().stop:
            continue
        if site.language == "cpp":
            yield site.cure(site.prepend(first, "const ", 0.1))
        elif site.text(index + 3) == ";" and site.text(index - 1) == "int":
            start, end = site.tokens[first].start, site.tokens[index + 3].end
            yield site.cure(
                Candidate(start, end, f"enum {{ {name} = {site.text(index + 2)} }};", 0.3)
            )


def read_only_variables(site: Site) -> Iterator[Candidate]:
    """`cin >> n >> endl;`."""
    if site.kind is Kind.NO_MATCHING_OPERATOR and site.text(site.at) == ">>":
        span = operand_from(site, site.at + 1)
        if span and site.text(span.last) == "endl":
            start, end = site.tokens[site.at - 1].end, site.tokens[span.last].end
            yield site.cure(Candidate(start, end, "", 0))


def drop_stray_text(site: Site) -> Iterator[Candidate]:
    """A key or two that was hit before the first directive, after the last `}`, or after a `;`."""
    tokens = site.tokens
    if site.text(1) == "#" and site.at <= 1:
        yield site.cure(Candidate(tokens[0].start, tokens[1].start, "", 0))
    if site.kind not in (Kind.EXPECTED, Kind.UNKNOWN_TYPE, Kind.STRAY_CHARACTER, Kind.UNDECLARED):
        return
    closers = [at for at in site.places("}") if at in site.partners]
    if closers and closers[-1] < site.at and site.places("main"):
        rest = range(closers[-1] + 1, len(tokens))
        is_code = any(site.text(at) in ("(", ";", "{", "}") for at in rest[1:])
        if rest and (len(rest) <= _MOST_STRAY_TOKENS or not is_code) and site.text(rest[0]) != "}":
            yield site.cure(Candidate(tokens[rest[0] - 1].end, tokens[-1].end, "", 0.2))
    for index in (site.at - 1, site.at):
        is_key = site.is_a(index, "word", "number") and len(site.text(index)) <= 2
        ends_line = site.starts_line(index + 1) and not site.starts_line(index)
        if is_key and ends_line and site.text(index - 1) in (";", "{", "}"):
            yield site.cure(site.remove(index, index, 0.3))


RULES = (
    *(return_int, enclose_case, capture, make_bound_constant),
    *(read_only_variables, drop_stray_text),
)
