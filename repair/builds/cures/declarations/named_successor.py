"""A name that is deprecated or gone, whose header says what to use instead.

The header:  __attribute__((deprecated("use zip_acquire instead"))) int zip_grab(int);
Before:      zip_grab(4)     After: zip_acquire(4)
"""

import re
from collections.abc import Iterator

from .....perturb.breaks.changes.editing import line_end, replaced
from .....syntax import lex
from ...faults import Fault, Proposals, Rivals
from ...renaming import renamed

_NAME = r"[`'\"]?(?:\w+::)*([A-Za-z_]\w*)"
_SUCCESSOR = re.compile(
    r"(?i)(?:\buse|replaced? (?:by|with)|renamed (?:to|as)|superseded by|in favou?r of"
    rf"|is now|->) {_NAME}"
)
_PREDECESSOR = (
    r"(?i)(?:replaces|formerly|previously|was|renamed from|instead of|supersedes)(?: called"
    r"| named)?:? [`'\"]?"
)


def propose(fault: Fault) -> Proposals:
    if deprecated := fault.says(r"'(.*?)' is deprecated(?:: (.*))?"):
        names = re.findall(r"\w+", deprecated[1].partition("(")[0])
        at = fault.near(names[-1]) if names else None
        if at is not None:
            said = _SUCCESSOR.findall(deprecated[2] or "") or _said_of(fault, names[-1])
            yield Rivals([[replaced(fault, at, one)] for one in said if one != names[-1]])
    elif fault.unknown:
        yield Rivals([renamed(fault, one) for one in _said_of(fault, fault.unknown)])


def _said_of(fault: Fault, name: str) -> list[str]:
    """In the comments of the headers that the source reads."""
    found = (
        one
        for path in fault.draft.files_with(name, fault.step)
        for one in _in_comments(fault, path, name)
    )
    known = (
        one for one in found if fault.draft.declarations(one, fault.step) or fault.draft.macros(one)
    )
    return [one for one in dict.fromkeys(known) if one != name]


def _in_comments(fault: Fault, path: str, name: str) -> Iterator[str]:
    source = fault.draft.source(path)
    declared = [
        (source.tokens[one.index].start, one.name) for one in source.outline.symbols if one.name
    ]
    declared = sorted([*declared, *((one.name_token.start, one.name) for one in source.macros)])
    for comment in (one for one in lex(source.code) if one.kind == "comment"):
        # It is about what its own line declares, or else about the next declaration.
        line = source.code.rfind("\n", 0, comment.start), line_end(source.code, comment.end)
        about = next((one for start, one in declared if start > line[0]), "")
        text = " ".join(comment.text.replace("*", " ").split())
        if re.search(rf"{_PREDECESSOR}{name}\b", text):
            yield about
        elif mention := re.search(rf"\b{name}\b(?:[^.;]|\.\S){{0,80}}(?:[.;] [Uu]se \S+)?", text):
            yield from _SUCCESSOR.findall(mention[0])[:1]
        elif about == name:
            yield from _SUCCESSOR.findall(text)[:1]
