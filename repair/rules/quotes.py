"""Characters pasted from a word processor, and literals or comments left open."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from ...compiler.columns import line_span
from ...compiler.kinds import Kind
from ...files.edits import Edit
from ...syntax import lex
from ..site import Candidate, Site

_PLAIN = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u2033", '"')
    | dict.fromkeys("\u2018\u2019\u2032\u00b4", "'")
    | dict.fromkeys("\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u200b\u200e\u2060\ufeff", "")
    | {"\u00d7": "*", "\u00f7": "/", "\u2264": "<=", "\u2265": ">=", "\u2260": "!="}
)
# Text between typographic quotes is a literal to the author, so only the quotes change.
_PASTED = re.compile(
    r"""(?P<kept>//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')
      | (?P<opening>["\u201c-\u201e])(?P<text>[^"\u201c\u201d\n]*)(?P<closing>["\u201c\u201d])
      | [^\0-\x7f]""",
    re.VERBOSE,
)
# `puts("say "hello"");`
_ONLY_TEXT = re.compile(r'\b(?:printf|puts)\s*\(\s*"(.*)"\s*\)\s*;')
# `\* note *\` and `\\ note`.
_BACKSLASH_COMMENT = re.compile(r"\\\*(.+?)\*[\\/]|\\\\(?!n\b)")
_BEFORE_LETTER = ("==", "!=", "<=", ">=", "<", ">", "=", "case", "{", ",")


def plain_characters(site: Site) -> Iterator[Candidate]:
    """The whole program at once: what was pasted has the same fault on every line."""
    if not site.code[slice(*line_span(site.code, site.error.line or 1))].isascii():
        yield Candidate(Edit(0, len(site.code), _PASTED.sub(_plain, site.code)), 0)


def _plain(found: re.Match[str]) -> str:
    if found["opening"]:
        return f'"{found["text"]}"'
    if found["kept"] or found[0].isalnum():
        return found[0]
    return unicodedata.normalize("NFKC", found[0].translate(_PLAIN))


def close_quote(site: Site) -> Iterator[Candidate]:
    """`printf("%d, n);` and `scanf(%d", &n);`."""
    start, end = line_span(site.code, site.error.line or 1)
    line = site.code[start:end]
    for lone in islice((token for token in lex(line) if token.text in ('"', "'")), 1):
        last_conversion = line.rfind("%")
        for rank, stop in enumerate(re.finditer(r"[,);]", line[lone.end :])):
            place = lone.end + stop.start()
            is_early = place < last_conversion or (last_conversion < 0 and stop[0] == ",")
            cost = 1 + 0.2 * rank + 2 * is_early + 2 * (place == lone.end)
            yield Candidate(Edit(start + place, start + place, lone.text), cost)
        for opening in re.finditer(r"[(=]\s*", line[: lone.start]):
            yield Candidate(Edit(start + opening.end(), start + opening.end(), lone.text), 1.5)


def escape_quotes(site: Site) -> Iterator[Candidate]:
    """`puts("say "hello"");`."""
    start, end = line_span(site.code, site.error.line or 1)
    if found := _ONLY_TEXT.search(site.code, start, end):
        escaped = re.sub(r'(\\.)|"', lambda mark: mark[1] or '\\"', found[1])
        if escaped != found[1] and "%" not in escaped:
            yield Candidate(Edit(*found.span(1), escaped), 0.3)


def quote_letter(site: Site) -> Iterator[Candidate]:
    """`c == a` and `{j, u, m}`, where the letters are declared nowhere."""
    if site.kind is Kind.UNDECLARED and site.places("char", "string"):
        alike = [
            at
            for at in site.nearby()
            if re.fullmatch("[A-Za-z]", site.text(at))
            and site.text(at - 1) in _BEFORE_LETTER
            and site.text(at + 1) in (")", ";", ",", "}", ":", "&&", "||")
        ]
        declared = {one.name for one in site.outline.variables}
        letters = [at for at in alike if site.text(at) not in declared]
        if len(letters) > max(len(alike) / 2, 1):
            letters = alike  # A letter among them may be a variable's name by chance.
        if site.at in letters:
            quoted = {at: f"'{site.text(at)}'" for at in letters}
            yield site.replace(quoted, 0.5 if len(letters) > 1 else 1.5)


def turn_slashes(site: Site) -> Iterator[Candidate]:
    """A comment that is written with backslashes."""
    if site.text(site.at) == "\\" and (found := _BACKSLASH_COMMENT.match(site.code, site.offset)):
        yield site.cure(Candidate(Edit(*found.span(), f"/*{found[1]}*/" if found[1] else "//"), 0))


def quote_format(site: Site) -> Iterator[Candidate]:
    """`scanf(%d, &n);`."""
    if site.text(site.at) == "%" and site.text(site.at - 1) == "(":
        start = site.tokens[site.at].start
        if found := re.compile(r"%[^,()\n\"]*[^,()\s\"]").match(site.code, start):
            yield Candidate(Edit(start, found.end(), f'"{found[0]}"'), 0)


def place_backslash(site: Site) -> Iterator[Candidate]:
    """`c != \\0`, `printf(\\n)`, `printf("%d"\\n, n)` and `1\\2`."""
    if site.text(site.at) != "\\" or site.at in (0, len(site.tokens) - 1):
        return
    before, mark, after = site.tokens[site.at - 1 : site.at + 2]
    escape = f"\\{after.text}"
    if before.kind == "string":
        yield Candidate(Edit(before.end - 1, after.end, f'{escape}"'), 0)
    elif site.text(site.at + 2).startswith('"'):
        yield Candidate(Edit(mark.start, site.tokens[site.at + 2].start + 1, f'"{escape}'), 0)
    elif before.kind in ("word", "number") or before.text in (")", "]"):
        yield site.replace({site.at: "/"}, 0.3)
    else:
        quote = '"' if site.text(site.at - 2) in ("printf", "puts") else "'"
        yield Candidate(Edit(mark.start, after.end, quote + escape + quote), 0)


def close_comment(site: Site) -> Iterator[Candidate]:
    if site.kind is Kind.UNCLOSED_COMMENT:
        end = line_span(site.code, site.error.line or 1)[1]
        yield Candidate(Edit(end, end, " */"), 0.5)


def fill_character(site: Site) -> Iterator[Candidate]:
    if site.text(site.at) == "''":
        yield site.replace({site.at: "' '"}, 1)


RULES = (
    *(plain_characters, close_quote, escape_quotes),
    *(quote_letter, turn_slashes, quote_format),
    *(place_backslash, close_comment, fill_character),
)
