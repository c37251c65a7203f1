"""An array is assigned or initialized like one value: `a = b`, `int a[9] = 0`."""

from ..module import Module
from ..rules import rewriting


class ArrayAsValue(Module):
    name = "array_as_value"
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "strcpy ( a:ARRAY , b:EXPRESSION )": "{a} = {b}",
            "memcpy ( a:ARRAY , b:NAME , EXPRESSION )": "{a} = {b}",
            "memset ( a:ARRAY , 0 , EXPRESSION )": (
                "{a} = {0}",
                "{a} = {}",
                "{a} = 0",
                "memset({a}, 0)",
            ),
            "@a:ARRAY [ 0 ] = @x:NUMBER ;": "{a} = {{x}}",
            "] = @{ @x:NUMBER @}": "{x}",
            "] = @{ @a:EXPRESSION @, @b:EXPRESSION @}": "({a}, {b})",
            "int|char NEW_VARIABLE [ @2|3|4|8 ] = { EXPRESSION , EXPRESSION": "1",
            "strlen ( s:ARRAY )": ("{s}.size()", "{s}.length()"),
            "s:A_STRING . size|length ( )": "strlen({s})",
        }
    )
