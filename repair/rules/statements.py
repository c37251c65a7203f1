"""The standard cures for a `switch`, and for text that strayed."""

from collections.abc import Iterator

from ...compiler.kinds import Kind
from ...files.edits import Edit
from ..site import Candidate, Site
from .spans import top_level

_MOST_STRAY_TOKENS = 2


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
        yield site.cure(site.rewrite({(end, end): " {"} | closing.texts, 0))


def drop_stray_text(site: Site) -> Iterator[Candidate]:
    """A line of prose above the includes, or a stray key: at either end, or after a `;`."""
    tokens = site.tokens
    if site.text(1) == "#" and site.at <= 1:
        yield site.cure(Candidate(Edit(tokens[0].start, tokens[1].start, ""), 0))
    first = next(iter(site.places("include")), 1) - 1
    is_one_line = first > 1 and site.at <= first and tokens[first - 1].line == tokens[0].line
    is_prose = is_one_line and not {";", "{", "define"} & set(map(site.text, range(first)))
    if is_prose and site.starts_line(first) and not tokens[0].in_directive:
        yield site.cure(Candidate(Edit(tokens[0].start, tokens[0].start, "// "), 0.3))
    if site.kind not in (Kind.EXPECTED, Kind.UNKNOWN_TYPE, Kind.STRAY_CHARACTER, Kind.UNDECLARED):
        return
    closers = [at for at in site.places("}") if at in site.partners]
    if closers and closers[-1] < site.at and site.places("main"):
        rest = range(closers[-1] + 1, len(tokens))
        is_code = any(site.text(at) in ("(", ";", "{", "}") for at in rest[1:])
        if rest and (len(rest) <= _MOST_STRAY_TOKENS or not is_code) and site.text(rest[0]) != "}":
            yield site.cure(Candidate(Edit(tokens[rest[0] - 1].end, tokens[-1].end, ""), 0.2))
    for index in (site.at - 1, site.at):
        is_key = site.is_a(index, "word", "number") and len(site.text(index)) <= 2
        ends_line = site.starts_line(index + 1) and not site.starts_line(index)
        if is_key and ends_line and site.text(index - 1) in (";", "{", "}"):
            yield site.cure(site.remove(index, index, 0.3))


RULES = (enclose_case, drop_stray_text)
