"""A container stands for one of its elements, or an element for a container: `v` for `v[i]`.

delete
  - n = v[m];
  + n = v;
insert
  - n = a[m];
  + n = a[m][0];
replace
  - v.push_back(n);
  + v += n;
"""

from ..module import Module
from ..rules import deleting, rewriting

_MARKED_INDEX = "@[ @NAME|0 @]"


class ContainerForElement(Module):
    name = "container_for_element"
    unlikely_in_projects = ("delete", "insert", "replace")
    delete = deleting(
        f"(|,|=|return|+= ARRAY|A_VECTOR|A_STRING {_MARKED_INDEX} ,|)|;",  # find(parent[x])
        # arr[mid] < key
        f"ARRAY|A_VECTOR|A_STRING|A_MAP {_MARKED_INDEX} ARITHMETIC|COMPARISON|=|+=|++|.",
        f"ARITHMETIC|COMPARISON ARRAY|A_VECTOR|A_STRING {_MARKED_INDEX}",  # len < dist[v]
        f"ARRAY|A_VECTOR SUBSCRIPT {_MARKED_INDEX}",  # board[nr][nc]
        "A_VECTOR|A_QUEUE @. @front|back|top @( @)",  # merged.back()
        "NEW_VARIABLE [ n:NAME|NUMBER ] @[ @n:NAME|NUMBER @]",  # board[30][30]
    )
    insert = rewriting(
        {
            "ARRAY|A_VECTOR [ i:NAME @] =|)|;|,|COMPARISON": ("$[{i}]", "$[0]"),  # arr[mid] < key
            "for ( WHOLE_TYPE NAME : @A_VECTOR )": ("$.size()", "$[0]"),  # for (int w : box)
        }
    )
    replace = rewriting(
        {
            "A_VECTOR @. @push_back @( @x:OPERAND @)": (" += {x}", "({x})"),  # v.push_back(c)
            # vector<int>a(n);
            "vector ANGLES NEW_VARIABLE @( @n:EXPRESSION @) ;": ("[{n}]", " = {n}"),
        }
    )
