"""What a prompt shows of an error besides its message: the notes, and what headers declare."""

import re
from collections.abc import Container, Iterator
from itertools import chain, dropwhile, islice, takewhile

from ....compiler import Unit
from ....compiler.diagnostics import ParsedDiagnostic
from ....compiler.gcc.output import PROGRAM, entries
from ....compiler.kinds import Kind
from ....compiler.serving.channel import SERVER_NAME
from ....judge.careful.words import is_alike
from ....judge.reading import read_program
from ....project.declared import Declared, declared_in

_MOST_NOTES, _LONGEST_NOTE = 6, 240
_MOST_CHARACTERS, _MOST_SIMILAR = 1500, 3
_SAYS_NOTHING = ("each undeclared identifier", "  template argument deduction/substitution")
_UNKNOWN_NAME = (
    *(Kind.UNDECLARED, Kind.UNDECLARED_SCOPE, Kind.UNDECLARED_FUNCTION, Kind.UNKNOWN_TYPE),
    *(Kind.NOT_IN_NAMESPACE, Kind.NO_MEMBER),
)
_NAME = re.compile(r"[A-Za-z_]\w*")


def notes_of(error: ParsedDiagnostic, file: str, unit: Unit) -> str:
    """As the compiler prints them, under the file's own name. `error` is a detailed one."""
    roots = tuple(f"{folder.rpartition('/')[2]}/" for folder in unit.headers)
    first, *rest = [*dropwhile(lambda one: one["severity"] != "error", entries(error.output)), None]
    notes = takewhile(lambda one: one and one["severity"] == "note", rest)
    shown = []
    for one in (first, *notes):
        if not one or SERVER_NAME in one[0] or one["message"].startswith(_SAYS_NOTHING):
            continue
        if one is first and one["file"] == PROGRAM:
            continue
        path = one["file"].partition("/")[2] if one["file"].startswith(roots) else one["file"]
        place = ":".join(filter(None, (file if path == PROGRAM else path, one["line"])))
        message = "the error arises here" if one is first else one["message"][:_LONGEST_NOTE]
        shown.append(f"{place}: note: {message}")
    return "\n".join(islice(dict.fromkeys(shown), _MOST_NOTES))


def declarations_for(error: ParsedDiagnostic, unit: Unit) -> str:
    """They are chosen from the error and its line alone, so they cannot point at the repair."""
    shown: dict[str, None] = {}
    room = _MOST_CHARACTERS
    for one in _about(error, unit) if unit.headers else ():
        text = f"{one.path}:{one.line}: {one.text}" + f"  // {one.place}" * bool(one.place)
        if text not in shown and len(text) <= room:
            shown[text] = None
            room -= len(text)
    return "\n".join(shown)


def _about(error: ParsedDiagnostic, unit: Unit) -> Iterator[Declared]:
    """The most telling come first. What the program itself declares is in the prompt already."""
    headers, program = declared_in(unit.headers), read_program(unit.text, unit.language)
    own = {one.name for one in program.outline.variables} | {one.name for one in program.macros}
    quoted = " ".join(text for one in (error, *error.notes[:2]) for text in one.quoted)
    named = dict.fromkeys(_NAME.findall(re.sub(r"\(.*?\)", "", quoted)))
    # The classes whose members can be meant without being named.
    owners = {*_NAME.findall(quoted), *(one.owner for one in program.outline.functions)}

    def meant(name: str, owners: Container[str] = owners) -> list[Declared]:
        return [] if name in own else headers.named(name, owners)

    unknown = error.arguments.get("name", "") if error.kind in _UNKNOWN_NAME else ""
    for name in _NAME.findall(error.arguments.get("type", ""))[::-1]:
        yield from (one.with_members_like(unknown) for one in meant(name) if one.members)
    for name in named:
        yield from (one for one in meant(name) if not one.members or name == unknown)
    if unknown not in own and error.kind is not Kind.NO_MEMBER:  # It may have lost its class.
        yield from headers.all_named(unknown)[:_MOST_SIMILAR]
    is_like_own = any(is_alike(unknown, name) for name in own)
    if unknown.isidentifier() and not is_like_own and error.kind is not Kind.NO_MEMBER:
        similar = (meant(name)[:1] for name in headers.similar_names(unknown))
        yield from islice(chain.from_iterable(similar), _MOST_SIMILAR)
    line = "".join(unit.text.split("\n")[(error.line or 0) - 1 : error.line])
    for name in re.findall(r"(\w+)\s*\(", line) if error.kind is not Kind.EXPECTED else ():
        yield from (one for one in meant(name, program.names) if not one.members)
