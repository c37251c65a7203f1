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
from .stand_ins import Part, StandInWriter, joined
from .usage import Usage

_NEEDED_PRAGMAS = frozenset(("once", "pack", "GCC", "clang", "push_macro", "pop_macro"))
_OPENS_OR_CLOSES = ("BEGIN", "END", "PUSH", "POP", "NAMESPACE")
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
    parts = [part for file in files.values() for part in file.parts]
    trial, writer = (StandInWriter(usage, parts, is_header) for _ in range(2))
    # What is kept uses more names in its turn.
    while fresh := [part for file in files.values() for part in file.newly_needed(usage)]:
        usage.add("\n".join(joined(trial.tokens_of(part)) for part in fresh))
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
            own = [Part(one.tokens, [], one.name) for one in branches if one.start in starts]
            self._conditionals.append((found.start, found.end, own))

    def newly_needed(self, usage: Usage) -> Iterator[Part]:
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

    def text(self, writer: StandInWriter) -> str:
        parts = (*self.parts, *(part for _, _, own in self._conditionals for part in own))
        written = (token for part in parts if part.is_kept for token in writer.tokens_of(part))
        return joined(sorted(written, key=lambda token: token.start))


def _as_part(directive: Directive) -> Part | None:
    tokens, name = directive.tokens, directive.name
    if name in ("define", "undef") and len(tokens) > 2:
        return Part(tokens, [tokens[2].text], name)
    is_needed_pragma = name == "pragma" and len(tokens) > 2 and tokens[2].text in _NEEDED_PRAGMAS
    is_message = any(token.text in ("warning", "error") for token in tokens[3:4])
    return (
        Part(tokens, [], name)
        if name in INCLUDING or (is_needed_pragma and not is_message)
        else None
    )


def _declarations(scope: Node, cursor: Cursor, tokens: list[Token]) -> Iterator[Part]:
    for node in scope.children:
        if node.is_namespace:
            yield Part([tokens[at] for at in node.own_tokens()], [])
            yield from _declarations(node.children[0], cursor, tokens)
        else:
            # A macro on a line of its own, such as `BEGIN_NAMESPACE`, is no part of what follows.
            start = node.start
            while (
                start + 1 < node.end
                and cursor.looks_like_macro(start)
                and tokens[start + 1].line > tokens[start].line
            ):
                start += 1
            own = tokens[node.start : node.end]
            if start > node.start and any(
                word in own[at].text
                for at in range(start - node.start)
                for word in _OPENS_OR_CLOSES
            ):
                yield Part(tokens[node.start : start], [])
                own = tokens[start : node.end]
            yield Part(own, _declared_names(node, cursor))


def _declared_names(node: Node, cursor: Cursor) -> list[str]:
    """None for what is used without being named, such as a specialization or a macro's call."""
    if not (declared := node.declaration) or not declared.type or declared.template:
        return []
    places = [one.name for one in declared.declarators]
    has_braces = "{" in cursor.texts[node.start : node.end]
    for inner in node.walk():
        if (tag := inner.declaration and inner.declaration.tag) and (has_braces or not places):
            places.append(tag.name)
            if cursor.text(tag.keyword) == "enum" and tag.body:
                places += (item.start for item in cursor.items(tag.body.start))
    names = [cursor.text(at) for at in places if at is not None]
    return [] if "operator" in names else names
