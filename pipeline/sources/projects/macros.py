"""A header's macros as programs. A mistake in one shows only where it is expanded."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ....schemas import Program, content_hash
from ....syntax import spellings
from ....syntax.directives import Directive, tokens_and_directives

_FEWEST_TOKENS = 12
_INCLUDE_LINE = re.compile(r"^[ \t]*#[ \t]*include.*\n", re.MULTILINE)


class Macro(NamedTuple):
    name: str
    line: int
    text: str
    key: str


def macro_key(name: str, after_name: str) -> str:
    """It tells a header's definition from another of the same name, as in an inactive branch."""
    return content_hash(name, *spellings(after_name))[:16]


def macros_in(header: str) -> Iterator[Macro]:
    """Those that have parameters, and enough code to make a mistake in."""
    for item in tokens_and_directives(header):
        if (
            isinstance(item, Directive)
            and item.name == "define"
            and len(item.tokens) >= _FEWEST_TOKENS
        ):
            first, _, name, opening, *_ = item.tokens
            if opening.text == "(" and opening.start == name.end:
                end = item.tokens[-1].end
                key = macro_key(name.text, header[name.end : end])
                yield Macro(name.text, first.line, header[first.start : end], key)


def with_macro(caller: Program, macro: Macro) -> Program:
    """The program of a function that calls `macro`, with the macro's definition to edit instead."""
    code, start = caller.code, caller.code.find(macro.text)
    if start < 0:
        functions = caller.editable[0][0] if caller.editable else len(code)
        at = max((line.end() for line in _INCLUDE_LINE.finditer(code, 0, functions)), default=0)
        if _is_in_conditional(code[:at]):
            at = functions
        before = f"{code[:at]}\n#undef {macro.name}\n"
        code, start = f"{before}{macro.text}\n{code[at:]}", len(before)
    return replace(
        caller, code=code, editable=((start, start + len(macro.text) + 1),), cut_from=None
    )


def _is_in_conditional(text: str) -> bool:
    names = [one.name for one in tokens_and_directives(text) if isinstance(one, Directive)]
    return sum(name.startswith("if") for name in names) > names.count("endif")
