"""A struct with a defaulted constructor, which C++20 no longer initialises from a list.

Before: struct Size { Size() = default; int w, h; };     After: struct Size { int w, h; };
"""

import re

from .....syntax.symbols import Record
from ...code import dropped, is_destructor, methods_of, whole, words
from ...faults import Fault, Proposals

_NOT_AN_AGGREGATE = (
    r"brace-enclosed|no matching constructor|could not convert '\{|designated init"
    r"|no matching function for call to '(\w+)::\1\("
)


def propose(fault: Fault) -> Proposals:
    names = re.findall(r"\w+", fault.message.text) if fault.says(_NOT_AN_AGGREGATE) else []
    for record in (one for name in dict.fromkeys(names) for one in fault.visible(Record, name)):
        named = (
            one for one in methods_of(fault.draft, record) if one.symbol.name == record.symbol.name
        )
        made = [one for one in named if not is_destructor(one)]
        if all(words(one.source, one.symbol.head)[-2:] == ["=", "default"] for one in made):
            yield [dropped(one, whole(one.symbol)) for one in made]
