"""A library function is called as it cannot be: `min(a, b, c)`, `gcd` with one argument.

replace
  - sort(v.begin(), v.end());
  + sort(v);
"""

from ..module import Module
from ..rules import rewriting

_OF_THREE = "{f}({a}, {b}, {c})"


class LibraryMisuse(Module):
    name = "library_misuse"
    languages = ("cpp",)
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            # min(n, min(m, k))
            "f:min|max ( a:EXPRESSION , f:min|max ( b:EXPRESSION , c:EXPRESSION ) )": _OF_THREE,
            # min(min(n, m), k)
            "f:min|max ( f:min|max ( a:EXPRESSION , b:EXPRESSION ) , c:EXPRESSION )": _OF_THREE,
            # min({n, m, k})
            "min|max ( @{ @a:EXPRESSION @, @b:EXPRESSION @, @c:EXPRESSION @} )": "{a}, {b}, {c}",
            # *max_element(box.begin(), box.end())
            "* max_element ( v:NAME . begin ( ) , v:NAME . end ( ) )": "max({v})",
            # sort(b.begin(),b.end())
            "f:sort|reverse ( v:NAME . begin ( ) , v:NAME . end ( ) )": ("{f}({v})", "{v}.{f}()"),
            # where_[page] = recent_.begin();
            "A_MAP @[ @k:EXPRESSION @] @= @v:EXPRESSION ;": ".insert({k}, {v})",
            "A_VECTOR @. @pop_back|clear @( @)": ".erase()",  # dq.pop_back()
            "A_QUEUE . @top|front ( )": "pop",  # heap.top()
            "A_VECTOR|A_STRING|A_MAP @[ @i:EXPRESSION @]": "({i})",  # best[capacity]
            "@power|qpow|binpow|modpow|bigmod|ksm|pw|fpow|powmod (": "pow",
            "cout << @( @x:EXPRESSION @) <<|;": "{x}",  # cout << (d == INF ? -1 : d) << '\n'
            "cout << OPERAND @<< @endl ;": "; endl",  # cout<<zeros<<endl;
            # getline(cin, line)
            "getline ( cin , s:A_STRING )": ("cin.getline({s})", "getline({s})"),
        }
    )
