"""A template that is defined in a source, and used in another.

Before: template <class T> T twice(T n) { ... }     After: the same, and then
                                                           template int twice<int>(int);
"""

import re

from .....files.edits import Edit
from .....syntax.symbols import Function
from ...faults import LinkFault, Proposals

_STRING = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"


def propose_at_link(fault: LinkFault) -> Proposals:
    if not (fault.is_undefined and "<" in fault.symbol.partition("(")[0]):
        return
    symbol = fault.symbol.replace(_STRING, "std::string").replace("[abi:cxx11]", "")
    of_class = re.match(r"([\w:]+<.*>)::~?\w+\(", symbol)
    for one in fault.draft.find(Function, fault.name):
        if one.symbol.body and one.symbol.template and one.path in fault.draft.steps:
            end = len(one.source.code)
            instance = f"class {of_class[1]}" if of_class else symbol
            yield [Edit(end, end, f"\ntemplate {instance};\n", one.path)]
