"""An iterator stands for its value or its position, or the reverse: `max_element` with no `*`.

delete
  - n = *max_element(a, a + n);
  + n = max_element(a, a + n);
replace
  - auto p = seen.begin(); p->second++;
  + auto p = seen.begin(); p.second++;
"""

from ..module import Module
from ..rules import deleting, rewriting

_FINDS = "max_element|min_element|lower_bound|upper_bound|unique|find"


class IteratorForValue(Module):
    name = "iterator_for_value"
    languages = ("cpp",)
    delete = deleting(
        f"@* {_FINDS}",
        "@* AN_ITERATOR",
        "=|(|,|<<|return @* NAME . begin|rbegin|lower_bound|upper_bound",  # c = *ready.begin()
        # lower_bound(b.begin(),b.end(),a[i])-b.begin()
        f"{_FINDS} PARENTHESES @- @NAME @. @begin @( @)",
        "erase|insert ( @NAME @. @begin @( @) @+",  # erase(v.begin() + n)
        ". find PARENTHESES @!= @NAME @. @end @( @)",  # seen.find(n) != seen.end()
        "AN_ITERATOR @-> @second",  # hit->second
    )
    replace = rewriting(
        {
            "AN_ITERATOR @->": ".",
            # auto p = seen.begin()
            "@auto NEW_VARIABLE = NAME . begin|find|lower_bound|upper_bound": "int",
            "prev ( i:AN_ITERATOR )": "{i} - 1",  # prev(it)
            "next ( i:AN_ITERATOR )": "{i} + 1",  # next(it)
            "AN_ITERATOR @!= A_SET|A_MAP . end": "<",  # hit != seenAt.end()
            "* s:A_SET . begin ( )": ("{s}[0]", "{s}.front()"),  # *ready.begin()
            "A_SET|A_MAP . @count (": "find",  # seen.count(m)
            # sort(b.begin(),b.end())
            "sort|reverse ( @v:NAME @. @begin @( @) @, @v:NAME @. @end @( @) )": (
                "{v}",
                "{v}, {v} + {v}.size()",
            ),
            # sort(a, a + n)
            "sort|reverse ( @a:ARRAY @, @a:ARRAY @+ @OPERAND )": "{a}.begin(), {a}.end()",
            "(|, NAME . begin|end @( @) ,|)": "",  # input.end(),
        }
    )
