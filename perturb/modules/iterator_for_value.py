"""An iterator stands for its value or its position, or the reverse: `max_element` with no `*`."""

from ..module import Module
from ..rules import deleting, rewriting

_FINDS = "max_element|min_element|lower_bound|upper_bound|unique|find"


class IteratorForValue(Module):
    name = "iterator_for_value"
    languages = ("cpp",)
    delete = deleting(
        f"@* {_FINDS}",
        "@* AN_ITERATOR",
        "=|(|,|<<|return @* NAME . begin|rbegin|lower_bound|upper_bound",
        f"{_FINDS} PARENTHESES @- @NAME @. @begin @( @)",
        "erase|insert ( @NAME @. @begin @( @) @+",
        ". find PARENTHESES @!= @NAME @. @end @( @)",
        "AN_ITERATOR @-> @second",
    )
    replace = rewriting(
        {
            "AN_ITERATOR @->": ".",
            "@auto NEW_VARIABLE = NAME . begin|find|lower_bound|upper_bound": "int",
            "prev ( i:AN_ITERATOR )": "{i} - 1",
            "next ( i:AN_ITERATOR )": "{i} + 1",
            "AN_ITERATOR @!= A_SET|A_MAP . end": "<",
            "* s:A_SET . begin ( )": ("{s}[0]", "{s}.front()"),
            "A_SET|A_MAP . @count (": "find",
            "sort|reverse ( @v:NAME @. @begin @( @) @, @v:NAME @. @end @( @) )": (
                "{v}",
                "{v}, {v} + {v}.size()",
            ),
            "sort|reverse ( @a:ARRAY @, @a:ARRAY @+ @OPERAND )": "{a}.begin(), {a}.end()",
            "(|, NAME . begin|end @( @) ,|)": "",
        }
    )
