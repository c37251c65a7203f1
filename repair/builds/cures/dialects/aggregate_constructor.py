"""A struct with a defaulted constructor, which C++20 no longer initialises from a list.

Before: struct Size { Size() = default; int w, h; };     After: struct Size { int w, h; };
"""

import re

from .....syntax.symbols import Function, Record
from ...code import dropped, whole, words
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    if not fault.says(
        r"brace-enclosed|no matching constructor|could not convert '\{|designated init"
    ) and not fault.says(r"no matching function for call to '(\w+)::\1\("):
        return
    for name in dict.fromkeys(re.findall(r"\w+", fault.message.text)):
        for record in fault.visible(Record, name):
            made = [
                (one, one.symbol)
                for one in fault.draft.members(record)
                if isinstance(one.symbol, Function)
            ]
            made = [
                (one, each)
                for one, each in made
                if each.name == name and one.source.text(each.index - 1) != "~"
            ]
            if made and all(
                words(one.source, each.head)[-2:] == ["=", "default"] for one, each in made
            ):
                yield [dropped(one, whole(each)) for one, each in made]
