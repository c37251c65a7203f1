"""Rewrites private headers and `-D` flags to hold only what the compiler needs of them.

    #define DB_URL "postgres://app:hunter2@db"      #define DB_URL ""
    #define UNUSED 1
    static const int pin = 4711; /* the door */     static const int pin = 2;

A macro or a declaration stays only if stored code names it. Its strings are emptied, and its
numbers get stand-ins, unless a macro's number decides an `#if` or is a small size.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ..schemas import normalize_text
from ..syntax.cursor import Cursor
from ..syntax.directives import (
    CONDITIONAL,
    INCLUDING,
    Directive,
    find_conditionals,
    tokens_and_directives,
)
from ..syntax.lexer import Token
from ..syntax.reader import Node, Reader
from ..syntax.words import BASIC_TYPES, C_KEYWORDS, CPP_KEYWORDS
from .usage import Usage

_LITERALS = ("string", "character", "number")
_KEYWORDS = BASIC_TYPES | C_KEYWORDS | CPP_KEYWORDS | {"std", "defined"}
# The language gives these their meaning, in `extern "C"` and in attributes.
_PLAIN_STRINGS = frozenset(f'"{one}"' for one in ("C", "C++", "default", "hidden", "protected"))
_BEFORE_A_SIZE = ("[", "<", "lignas(", "aligned(", "vector_size(")
_NEEDED_PRAGMAS = frozenset(("once", "pack", "GCC", "clang", "push_macro", "pop_macro"))
_NUMBER = re.compile(r"(0x[\da-f']+|[\d']+)(?P<suffix>[ulz]{0,3})|(?P<real>[\d.e+-]+[fl]?)", re.I)
_LONGEST_SIZE, _SHORTEST_TABLE = 6, 4
_MACRO_FLAG = re.compile(r"-D(\w+(?:\([^)]*\))?)(?:=(.*))?", re.DOTALL)


@dataclass
class Redacted:
    """`flags` has each `-D` flag's new form, or None. `changed` are the names that lost a value."""

    texts: dict[str, str] = field(default_factory=dict)
    flags: dict[str, str | None] = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)

    def of(self, flags: Sequence[str]) -> tuple[str, ...]:
        return tuple(filter(None, (self.flags.get(flag, flag) for flag in flags)))


def without_value(flag: str) -> str:
    """`-DKEY=...` for `-DKEY="abc"`, where flags are shown but not run."""
    found = _MACRO_FLAG.fullmatch(flag)
    return f"-D{found[1]}=..." if found and found[2] not in (None, "", "0", "1") else flag


def redact(
    texts: Mapping[str, str],
    flags: Collection[str],
    usage: Usage,
    is_header: Callable[[str], bool] = lambda name: False,
) -> Redacted:
    """`usage` has the public code. `is_header` says whether a name is that of a stored header."""
    macros = {flag: found for flag in sorted(flags) if (found := _MACRO_FLAG.fullmatch(flag))}
    files = {name: _PrivateText(text) for name, text in sorted(texts.items())}
    files |= {
        flag: _PrivateText(f"#define {found[1]} {found[2] or ''}\n")
        for flag, found in macros.items()
    }
    names = {name for file in files.values() for part in file.parts for name in part.names}
    trial, writer = (_Writer(usage, names, is_header) for _ in range(2))
    # What is kept uses more names in its turn.
    while fresh := [part for file in files.values() for part in file.newly_needed(usage)]:
        usage.add("\n".join(map(trial.text_of, fresh)))
    redacted = Redacted({name: files[name].text(writer) for name in sorted(texts)})
    for flag, macro in macros.items():
        line = files[flag].text(writer).partition("\n")[0]
        value = line.removeprefix("#define ").removeprefix(macro[1]).strip()
        redacted.flags[flag] = (
            (flag if macro[2] is None else f"-D{macro[1]}={value}") if line else None
        )
    redacted.flags |= {
        one: None for one in flags if one.startswith("-U") and not usage.uses(one[2:])
    }
    redacted.changed = writer.changed
    return redacted


@dataclass(eq=False)
class _Part:
    """A directive or a declaration. One with no `names` is needed whatever the code uses."""

    tokens: list[Token]
    names: list[str]
    directive: str | None = None
    is_kept: bool = False


class _PrivateText:
    def __init__(self, text: str) -> None:
        items = list(tokens_and_directives(normalize_text(text)))
        directives = [one for one in items if isinstance(one, Directive)]
        tokens = [one for one in items if isinstance(one, Token)]
        cursor = Cursor([token.text for token in tokens])
        self.parts = [
            *_declarations(Reader(cursor).read(), cursor, tokens),
            *filter(None, map(_as_part, directives)),
        ]
        branches = [one for one in directives if one.name in CONDITIONAL]
        # Each `#if` with its `#else` and `#endif`, and the text that they span.
        self._conditionals = []
        for found in find_conditionals(branches, ()):
            starts = {span.start for span in found.unread}
            own = [_Part(one.tokens, [], one.name) for one in branches if one.start in starts]
            self._conditionals.append((found.start, found.end, own))

    def newly_needed(self, usage: Usage) -> Iterator[_Part]:
        fresh = [
            part
            for part in self.parts
            if not part.is_kept and (not part.names or any(map(usage.uses, part.names)))
        ]
        starts = sorted(token.start for part in fresh for token in part.tokens)
        for start, end, own in self._conditionals:
            if not own[0].is_kept and bisect_left(starts, start) < bisect_left(starts, end):
                fresh += own
        for part in fresh:
            part.is_kept = True
            yield part

    def text(self, writer: "_Writer") -> str:
        parts = (*self.parts, *(part for _, _, own in self._conditionals for part in own))
        written = (token for part in parts if part.is_kept for token in writer.tokens_of(part))
        return _joined(sorted(written, key=lambda token: token.start))


def _as_part(directive: Directive) -> _Part | None:
    tokens, name = directive.tokens, directive.name
    if name in ("define", "undef") and len(tokens) > 2:
        return _Part(tokens, [tokens[2].text], name)
    is_needed_pragma = name == "pragma" and len(tokens) > 2 and tokens[2].text in _NEEDED_PRAGMAS
    is_message = any(token.text in ("warning", "error") for token in tokens[3:4])
    return (
        _Part(tokens, [], name)
        if name in INCLUDING or (is_needed_pragma and not is_message)
        else None
    )


def _declarations(scope: Node, cursor: Cursor, tokens: list[Token]) -> Iterator[_Part]:
    for node in scope.children:
        if node.is_namespace:
            yield _Part([tokens[at] for at in node.own_tokens()], [])
            yield from _declarations(node.children[0], cursor, tokens)
        else:
            yield _Part(tokens[node.start : node.end], _declared_names(node, cursor))


def _declared_names(node: Node, cursor: Cursor) -> list[str]:
    """None for what is used without being named, such as an operator or a macro's call."""
    if not (declared := node.declaration) or not declared.type:
        return []
    places = [one.name for one in declared.declarators]
    for inner in node.walk():
        if (tag := inner.declaration and inner.declaration.tag) and (tag.body or not places):
            places.append(tag.name)
            if cursor.text(tag.keyword) == "enum" and tag.body:
                places += (item.start for item in cursor.items(tag.body.start))
    names = [cursor.text(at) for at in places if at is not None]
    return [] if "operator" in names else names


class _Writer:
    """Equal numbers get equal stand-ins, and others distinct ones, so that `case` labels do too."""

    def __init__(self, usage: Usage, names: set[str], is_header: Callable[[str], bool]) -> None:
        self._usage, self._names, self._is_header = usage, names, is_header
        self._stand_ins: dict[str, int] = {}
        self.changed: set[str] = set()

    def text_of(self, part: _Part) -> str:
        return _joined(self.tokens_of(part))

    def tokens_of(self, part: _Part) -> list[Token]:
        if part.directive == "define":
            written = self._definition(part.tokens)
        elif part.directive in INCLUDING:
            is_local = len(part.tokens) > 2 and part.tokens[2].text.startswith('"/')
            written = [] if is_local else part.tokens
        elif part.directive:
            written = part.tokens
        else:
            written = self._with_stand_ins(_without_values(part.tokens))
        if written != part.tokens:
            self.changed.update(part.names)
        return _as_one_token(written) if part.directive else written

    def _definition(self, tokens: list[Token]) -> list[Token]:
        usage, name, start = self._usage, tokens[2].text, 3
        has_parameters = len(tokens) > 3 and tokens[3][1:3] == ("(", tokens[2].end)
        if has_parameters:
            start = next((at + 1 for at, one in enumerate(tokens) if one.text == ")"), len(tokens))
        head, body = tokens[:start], tokens[start:]
        included = "".join(token.text for token in body)[1:-1]
        if not body or (usage.names_a_header(name) and self._is_header(included)):
            return tokens
        if not has_parameters and self._is_bare_text(name, body):
            return [*head, body[0]._replace(kind="word", text=name)]
        keeps = "all" if usage.decides_a_branch(name) else "short" if usage.is_a_size(name) else ""
        return head + self._with_stand_ins(_without_values(body), keeps=keeps)

    def _is_bare_text(self, name: str, body: list[Token]) -> bool:
        """A password or a path with no quotes, which `#` may turn into a string."""
        words = [
            token.text
            for before, token in zip([body[0], *body], body, strict=False)
            if token.kind == "word" and before.text != "::"
        ]
        if any(token.text.startswith(("__attribute", "__declspec", "_Pragma")) for token in body):
            return False
        is_text = body[0].text in ("/", "~", ".") or any(one.text in "@\"'\\`" for one in body)
        is_quoted = self._usage.is_quoted(name) and not self._names.issuperset(words)
        return is_text or is_quoted or not all(map(self._is_known, words))

    def _is_known(self, word: str) -> bool:
        is_standard = word in _KEYWORDS or word.endswith("_t") or word.startswith("__")
        return is_standard or word in self._names or self._usage.knows(word)

    def _with_stand_ins(self, tokens: list[Token], keeps: str = "") -> list[Token]:
        """`keeps` says which numbers stay besides sizes: "all", "short" ones or none."""
        written = []
        for at, token in enumerate(tokens):
            before = "".join(one.text for one in tokens[max(0, at - 2) : at])
            is_size = before.endswith(_BEFORE_A_SIZE)
            is_short = len(token.text) <= _LONGEST_SIZE
            stays = keeps == "all" or (is_short and (is_size or keeps == "short"))
            if token.kind in _LITERALS and not (stays and _NUMBER.fullmatch(token.text)):
                token = token._replace(text=self._stand_in(token))
            elif token.kind == "word" and self._is_quoted_word(tokens, at):
                token = token._replace(text="text")
            written.append(token)
        return written

    def _is_quoted_word(self, tokens: list[Token], at: int) -> bool:
        """The `hunter2` of `STRINGIFY(hunter2)`."""
        is_argument = at > 1 and tokens[at - 1].text == "(" and not tokens[at].in_directive
        word = tokens[at].text
        return is_argument and word not in self._names and self._usage.is_quoted(word)

    def _stand_in(self, token: Token) -> str:
        text = token.text
        if token.kind == "string":
            return text if text in _PLAIN_STRINGS else text.partition('"')[0].rstrip("R") + '""'
        found = _NUMBER.fullmatch(text)
        if found and found[1] in ("0", "1"):
            return text
        number = self._stand_ins.setdefault(text, len(self._stand_ins) + 2)
        if token.kind == "character":
            return f"{text[: text.index(chr(39))]}'{chr(ord('a') + number % 26)}'"
        if found and found["real"]:
            return f"{number}.0{text[-1] if text[-1].isalpha() else ''}"
        return f"{number}{found['suffix'] if found else ''}"


def _without_values(tokens: list[Token]) -> list[Token]:
    """Enumerators lose their numbers, and a table all but its first value."""
    is_enum, kept, at = any(token.text == "enum" for token in tokens[:3]), [], 0
    while at < len(tokens):
        texts, end = [token.text for token in tokens[at : at + 3]], at + 1
        if is_enum and texts[0] == "=" and texts[2:] in ([","], ["}"]):
            at += 2
            continue
        kept.append(tokens[at])
        if tokens[at].kind in _LITERALS and (at == 0 or tokens[at - 1].text == "{"):
            while end + 1 < len(tokens) and _is_next_value(tokens[end], tokens[end + 1]):
                end += 2
        at = end if end - at >= 2 * _SHORTEST_TABLE - 1 else at + 1
    return kept


def _is_next_value(comma: Token, value: Token) -> bool:
    return comma.text == "," and value.kind in _LITERALS


def _as_one_token(directive: list[Token]) -> list[Token]:
    text = _joined([token._replace(line=0) for token in directive]).rstrip("\n")
    return [token._replace(text=text) for token in directive[:1]]


def _joined(tokens: Sequence[Token]) -> str:
    """Tokens that touched still touch, and those of one line stay on one line."""
    pieces = [token.text for token in tokens[:1]]
    for before, token in pairwise(tokens):
        gap = "\n" if token.line > before.line else " " * (token.start > before.end)
        pieces += (gap, token.text)
    return "".join(pieces) + "\n" * bool(pieces)
