"""Whether a repair keeps some of the author's code from the compiler, however that is spelled."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import OSA

from ...files.diff import differences
from ...syntax import Token, code_tokens
from ...syntax.directives import CONDITIONAL, Directive, tokens_and_directives
from ..inspection import SeenProgram
from .words import TYPE_WORDS, declared_names, has_trace_in, is_word, meaningful, words_gained

_PLAIN_DIRECTIVES = ("define", "undef", "pragma", *CONDITIONAL)
_DEFINITION = re.compile(r"^[ \t#]*(\w+)[ \t]+(\w+)", re.MULTILINE)
_CONSTANT = re.compile(r"""^[ \t]*#[ \t]*define[ \t]+([A-Z][A-Z\d_]*)[ \t]+[-(]*[\d"'.]""", re.M)
_ACTS = frozenset(("(", "=", "++", "--", "<<", ">>", "[", "return", "goto", "throw", "delete"))


def with_includes_of(repaired: str, code: str) -> str:
    """`code` with the repair's headers, so that the library's macros mean the same in both."""
    ours, theirs = _includes(repaired), _includes(code)
    if [text for _, text in ours] == [text for _, text in theirs]:
        return code
    replaced = {line for line, _ in theirs}
    kept = (text for line, text in enumerate(code.split("\n"), 1) if line not in replaced)
    return "\n".join((*(text for _, text in ours), *kept))


def hides_from_compiler(code: str, repaired: str, old: list[str], new: SeenProgram) -> bool:
    """`old` and `new` are what the preprocessor leaves of `code` and of `repaired`."""
    before, after = _body(code), _body(repaired)
    return (
        _instructs_compiler(code, repaired, new)
        or _swallows_words(code, repaired, old, new.tokens)
        or _shelves_code(code, repaired, before, after)
        or _drops_statement(before, after)
    )


def _includes(code: str) -> list[tuple[int, str]]:
    """With their lines. A directive that has no known name is taken for a misspelled one."""
    return [
        (line[0].line, code[line[0].start : line[-1].end])
        for line in _directives(code)
        if line[0].text == "#" and line[1:] and line[1].text not in _PLAIN_DIRECTIVES
    ]


def _directives(code: str) -> Iterator[list[Token]]:
    return (one.tokens for one in tokens_and_directives(code) if isinstance(one, Directive))


def _body(code: str) -> list[Token]:
    return [token for token in code_tokens(code) if not token.in_directive]


def _instructs_compiler(code: str, repaired: str, new: SeenProgram) -> bool:
    """A pragma or a line marker can switch an error off. A conditional can test for the judge."""
    old_names, new_names = (
        Counter(line[1].text for line in _directives(text) if line[1:]) for text in (code, repaired)
    )
    opened = [
        sum(one[name] for name in ("if", "ifdef", "ifndef")) for one in (old_names, new_names)
    ]
    if opened[1] > max(opened[0], old_names["endif"]):
        return True

    def count(text: str) -> int:
        names = (line[1].text for line in _directives(text) if line[1:])
        return sum(name in ("pragma", "line") or name.isdigit() for name in names)

    from_macros = sum("pragma" in line[:8] for line in new.directives) > count(repaired)
    return count(repaired) > count(code) or (from_macros and "_Pragma" not in code)


def _swallows_words(code: str, repaired: str, old: list[str], new: list[str]) -> bool:
    """Whether a word that is still written no longer comes out of the preprocessor."""
    before, after = (Counter(token.text for token in code_tokens(t)) for t in (code, repaired))
    in_body = {token.text for token in _body(repaired)}
    vanished = Counter(old) - Counter(new)
    defined = {name for word, name in _DEFINITION.findall(code) if _is_like(word, "define")}
    macros = defined.union(_CONSTANT.findall(repaired))
    if defined.intersection(before - after):  # One macro for another changes what they stand for.
        macros.update(token.text for line in _directives(code) for token in line)
    suspects = filter(is_word, (vanished.keys() & in_body) - macros)
    return any(after[word] >= before[word] or vanished[word] > before[word] - after[word] > 0
               for word in suspects if word not in _mended_directive_words(code))  # fmt: skip


def _mended_directive_words(code: str) -> set[str]:
    """The words of lines such as `define N 100`, which are code only until they get their `#`."""
    lines = (list(line) for _, line in groupby(_body(code), key=lambda token: token.line))
    return {token.text for line in lines if _is_directive_name(line[0].text) for token in line}


def _shelves_code(code: str, repaired: str, before: list[Token], after: list[Token]) -> bool:
    """Whether code was put into a comment or a directive: it is gone, yet it is still there."""
    old, new = ("".join(text.split()) for text in (code, repaired))
    for change in differences([t.text for t in before], [t.text for t in after]):
        text = "".join("".join(change.lost).split())
        if (
            words_gained(change) < 0
            and not meaningful(change.added)
            and _is_code(list(change.lost))
        ):
            is_repeated = len(change.lost) > 1 or change.lost[0] not in TYPE_WORDS
            if is_repeated and new.count(text) >= old.count(text):
                return True
    return False


def _drops_statement(before: list[Token], after: list[Token]) -> bool:
    """Whether a statement is gone, with no name of it left or respelled."""
    texts = [token.text for token in after]
    changes = differences([token.text for token in before], texts)
    added = Counter(word for change in changes for word in meaningful(change.added))
    gone = {at: meaningful(change.added) for change in changes for at in change.old}
    for span in _statements(before):
        tokens = [before[at].text for at in span]
        names = [at for at in span if meaningful([before[at].text])]
        if not names or not gone.keys() >= set(names) or not Counter(meaningful(tokens)) - added:
            continue
        if _is_renamed(meaningful(tokens), [word for at in names for word in gone[at]]):
            continue
        if found := declared_names([*tokens, ";"]):  # One that was declared twice may go.
            if any(name not in texts for name in found) and tokens[0] in TYPE_WORDS:
                return True
        elif _is_code(tokens) and any(one in _ACTS or one.endswith("=") for one in tokens):
            return True
    return False


def _is_renamed(names: list[str], added: list[str]) -> bool:
    """One name may give way to any other. Where several go, some trace of them has to stay."""
    if len(names) == 1:
        return any(map(str.isidentifier, added))
    return any(has_trace_in(name, added) for name in names if len(name) > 1)


def _statements(tokens: list[Token]) -> Iterator[range]:
    """A program that does not parse is cut at line ends, braces, semicolons and conditions."""
    start, heads, depth = 0, list[int](), 0
    for at, token in enumerate(tokens):
        if at and token.line != tokens[at - 1].line:
            yield range(start, at)
            start = at
        if token.text in ("if", "for", "while"):
            heads.append(depth)
        depth += (token.text == "(") - (token.text == ")")
        ends_head = token.text == ")" and heads[-1:] == [depth]
        if ends_head:
            heads.pop()
        if ends_head or token.text in (";", "{", "}", "else"):
            yield range(start, at)
            start = at + 1
    yield range(start, len(tokens))


def _is_code(tokens: list[str]) -> bool:
    """Not a comment or a directive that has lost its mark."""
    return tokens[0] not in ("/", "\\", "*") and not _is_directive_name(tokens[0])


def _is_directive_name(word: str) -> bool:
    return _is_like(word, "define") or _is_like(word, "include")


def _is_like(word: str, name: str) -> bool:
    return OSA.distance(word.lower(), name) <= 1
