"""A container stands for one of its elements, or an element for a container: `v` for `v[i]`."""

from ..module import Module
from ..rules import deleting, rewriting

_MARKED_INDEX = "@[ @NAME|0 @]"


class ContainerForElement(Module):
    name = "container_for_element"
    unlikely_in_projects = ("delete", "insert", "replace")
    delete = deleting(
        f"(|,|=|return|+= ARRAY|A_VECTOR|A_STRING {_MARKED_INDEX} ,|)|;",
        f"ARRAY|A_VECTOR|A_STRING|A_MAP {_MARKED_INDEX} ARITHMETIC|COMPARISON|=|+=|++|.",
        f"ARITHMETIC|COMPARISON ARRAY|A_VECTOR|A_STRING {_MARKED_INDEX}",
        f"ARRAY|A_VECTOR SUBSCRIPT {_MARKED_INDEX}",
        "A_VECTOR|A_QUEUE @. @front|back|top @( @)",
        "NEW_VARIABLE [ n:NAME|NUMBER ] @[ @n:NAME|NUMBER @]",
    )
    insert = rewriting(
        {
            "ARRAY|A_VECTOR [ i:NAME @] =|)|;|,|COMPARISON": ("$[{i}]", "$[0]"),
            "for ( WHOLE_TYPE NAME : @A_VECTOR )": ("$.size()", "$[0]"),
        }
    )
    replace = rewriting(
        {
            "A_VECTOR @. @push_back @( @x:OPERAND @)": (" += {x}", "({x})"),
            "vector ANGLES NEW_VARIABLE @( @n:EXPRESSION @) ;": ("[{n}]", " = {n}"),
        }
    )
