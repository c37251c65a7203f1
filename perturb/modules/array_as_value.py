"""An array is assigned or initialized like one value: `a = b`, `int a[9] = 0`.

replace
  - a[0] = 1;
  + a = {1};
"""

from ..module import Module
from ..rules import rewriting


class ArrayAsValue(Module):
    name = "array_as_value"
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "strcpy ( a:ARRAY , b:EXPRESSION )": "{a} = {b}",  # strcpy(to, from)
            "memcpy ( a:ARRAY , b:NAME , EXPRESSION )": "{a} = {b}",  # memcpy(to, from, n)
            # memset(a, 0, n)
            "memset ( a:ARRAY , 0 , EXPRESSION )": (
                "{a} = {0}",
                "{a} = {}",
                "{a} = 0",
                "memset({a}, 0)",
            ),
            "@a:ARRAY [ 0 ] = @x:NUMBER ;": "{a} = {{x}}",  # a[0] = 1;
            "] = @{ @x:NUMBER @}": "{x}",  # pins[23] = {0}
            "] = @{ @a:EXPRESSION @, @b:EXPRESSION @}": "({a}, {b})",  # a[2] = {1, 2}
            # int a[2] = {1, 2
            "int|char NEW_VARIABLE [ @2|3|4|8 ] = { EXPRESSION , EXPRESSION": "1",
            "strlen ( s:ARRAY )": ("{s}.size()", "{s}.length()"),  # strlen(str)
            "s:A_STRING . size|length ( )": "strlen({s})",  # word.size()
        }
    )
