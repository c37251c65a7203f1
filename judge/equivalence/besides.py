"""What a repair may not add or remove, although object code would not show it."""

import re
from collections import Counter
from itertools import zip_longest

from ...files.diff import differences
from ...syntax import Token, code_tokens, lex
from ...syntax.macros import Macro
from ...syntax.words import ANNOTATIONS
from ..reading import Program
from .versions import DiffersError, Versions

# Whether these are trigraphs, raw strings or comments depends on the dialect.
_TRIGRAPH = re.compile(r"\?\?[=/'()!<>-]")
_DEPENDS_ON_DIALECT = re.compile(rf"""{_TRIGRAPH.pattern}|R"|\d'|//\*""")
_INSTRUCTS_COMPILER = ANNOTATIONS - {"explicit"} | {"maybe_unused", "fallthrough"}


def has_same_tokens(repaired: str, fixed: str) -> bool:
    """Whether they differ only in spacing and comments. No compiler is needed."""
    if repaired.rstrip("\n") == fixed.rstrip("\n"):
        return True
    is_plain = not _DEPENDS_ON_DIALECT.search(repaired) and not _DEPENDS_ON_DIALECT.search(fixed)
    return is_plain and _written(repaired) == _written(fixed)


def lost_comment(broken: str, repaired: str, fixed: str) -> str | None:
    """One of the author's that the fix keeps. It may be laid out anew, or added to."""
    ours = f" {' '.join(_comments(repaired))} "
    kept = Counter(_comments(broken)) & Counter(_comments(fixed))
    return next((one for one, count in kept.items() if ours.count(one) < count), None)


def require_nothing_besides(versions: Versions) -> None:
    repaired, fixed = versions.repaired, versions.fixed
    for name, count in repaired.names.items():
        is_new = name.startswith("__") and name not in fixed.names
        if is_new or (name in _INSTRUCTS_COMPILER and count > fixed.names[name]):
            raise DiffersError(f"adds {name}")
    if len(_TRIGRAPH.findall(repaired.code)) > len(_TRIGRAPH.findall(fixed.code)):
        raise DiffersError("adds a trigraph")
    _require_same_directives(repaired, fixed)
    _require_same_includes(versions)


def macro_spelling(program: Program, macro: Macro) -> tuple[object, ...]:
    return macro.name, macro.parameters, macro_body(macro), program.region(macro.directive.start)


def macro_body(macro: Macro) -> tuple[str, ...]:
    body = tuple(token.text for token in macro.body)
    return body[1:-1] if len(body) == 3 and body[::2] == ("(", ")") else body


def _require_same_directives(repaired: Program, fixed: Program) -> None:
    """Conditionals and pragmas, around the same code."""
    for ours, theirs in zip_longest(repaired.placed_directives, fixed.placed_directives):
        if ours is None or theirs is None or _texts(ours.tokens) != _texts(theirs.tokens):
            raise DiffersError(f"adds, drops or changes a #{(ours or theirs).name}")
    if not fixed.placed_directives:
        return
    changes = differences(fixed.cursor.texts, repaired.cursor.texts)
    lost, added = ({at for one in changes for at in one[side]} for side in (0, 1))
    theirs_kept = (at for at in range(len(fixed.tokens)) if at not in lost)
    ours_kept = (at for at in range(len(repaired.tokens)) if at not in added)
    for was, now in zip(theirs_kept, ours_kept, strict=True):
        if fixed.region_of(was) != repaired.region_of(now):
            line = repaired.tokens[now].line
            raise DiffersError(f"has line {line} on the other side of a conditional or a pragma")
    if _unread(repaired) != _unread(fixed):
        raise DiffersError("changes a branch of #if that is not compiled")


def _require_same_includes(versions: Versions) -> None:
    """More may be added. One that the author wrote may be needed by code that the row lacks."""
    broken, repaired, fixed = versions.broken, versions.repaired, versions.fixed
    ours = {(_header(one.path), repaired.region(one.start)) for one in repaired.includes}
    theirs = {(_header(one.path), fixed.region(one.start)) for one in fixed.includes}
    if fixed.has_main and ours - theirs:
        return
    shown = {one.path for one in broken.includes}
    for one in fixed.includes:
        is_authors = one.path in shown or (not one.is_angled and broken.shows(fixed, one.start))
        if is_authors and (_header(one.path), fixed.region(one.start)) not in ours:
            raise DiffersError(f"drops the include of {one.path}")


def _header(path: str) -> str:
    """`cstdio` is `stdio.h`."""
    return f"{path[1:]}.h" if re.fullmatch(r"c[a-z]+", path) else path


def _unread(program: Program) -> list[tuple[str, object]]:
    """The tokens that `Program.tokens` leaves out, such as those under `#if 0`."""
    read = {token.start for token in program.tokens}
    outside = (token for token in code_tokens(program.code) if not token.in_directive)
    return [(one.text, program.region(one.start)) for one in outside if one.start not in read]


def _texts(tokens: list[Token]) -> list[str]:
    return [token.text for token in tokens]


def _comments(code: str) -> list[str]:
    """The words of each."""
    found = (token.text for token in lex(code) if token.kind == "comment") if "/" in code else ()
    return list(filter(None, (" ".join(re.findall(r"\w+", comment)) for comment in found)))


def _written(code: str) -> list[str]:
    """Tokens, with what else counts in a directive: its end, and where it has a space."""
    written, tokens = [], code_tokens(code)
    for token, following in zip_longest(tokens, tokens[1:]):
        written.append(token.text)
        if token.in_directive:
            gap = code[token.end : following.start] if following else "\n"
            if "\n" in re.sub(r"\\[ \t]*\n|/\*(?s:.*?)\*/", "", gap):
                written.append("\n")
            elif gap and written[-2:-1] == ["define"] and following and following.text == "(":
                written.append(" ")
        elif following and not token.end < following.start and token.text[-1] in "\"'":
            written += [""] * following.text.isidentifier()  # A literal's suffix.
    return written
