"""A library function is called as it cannot be: `min(a, b, c)`, `gcd` with one argument."""

from ..module import Module
from ..rules import rewriting

_OF_THREE = "{f}({a}, {b}, {c})"


class LibraryMisuse(Module):
    name = "library_misuse"
    languages = ("cpp",)
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "f:min|max ( a:EXPRESSION , f:min|max ( b:EXPRESSION , c:EXPRESSION ) )": _OF_THREE,
            "f:min|max ( f:min|max ( a:EXPRESSION , b:EXPRESSION ) , c:EXPRESSION )": _OF_THREE,
            "min|max ( @{ @a:EXPRESSION @, @b:EXPRESSION @, @c:EXPRESSION @} )": "{a}, {b}, {c}",
            "* max_element ( v:NAME . begin ( ) , v:NAME . end ( ) )": "max({v})",
            "f:sort|reverse ( v:NAME . begin ( ) , v:NAME . end ( ) )": ("{f}({v})", "{v}.{f}()"),
            "A_MAP @[ @k:EXPRESSION @] @= @v:EXPRESSION ;": ".insert({k}, {v})",
            "A_VECTOR @. @pop_back|clear @( @)": ".erase()",
            "A_QUEUE . @top|front ( )": "pop",
            "A_VECTOR|A_STRING|A_MAP @[ @i:EXPRESSION @]": "({i})",
            "@power|qpow|binpow|modpow|bigmod|ksm|pw|fpow|powmod (": "pow",
            "cout << @( @x:EXPRESSION @) <<|;": "{x}",
            "cout << OPERAND @<< @endl ;": "; endl",
            "getline ( cin , s:A_STRING )": ("cin.getline({s})", "getline({s})"),
        }
    )
