"""A member that would be handy and does not exist: `s.contains(x)`, `q.peek()`, `std::sum`.

replace
  - n = seen.count(m);
  + n = seen.contains(m);
"""

from ..module import Module
from ..rules import rewriting


class InventedMember(Module):
    name = "invented_member"
    languages = ("cpp",)
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            # seen.count(m)
            "A_SET|A_MAP . @count (": ("contains", "contains", "containsKey", "has"),
            "A_VECTOR . @size (": ("length", "Count", "len"),  # found.size()
            "A_STRING . @length|size (": ("Length", "len"),  # word.size()
            "A_VECTOR @. @size @( @)": (".length", ".Count"),  # found.size()
            "A_VECTOR . @push_back|pb (": ("add", "append", "Add", "push"),  # v.push_back(c)
            "A_SET . @insert (": ("add", "push_back", "push"),  # ready.insert(c)
            "A_QUEUE . @front|top (": ("peek", "poll", "head"),  # heap.top()
            ". @substr (": ("substring", "Substring"),  # text.substr(pos)
            ". @empty (": ("isEmpty", "is_empty"),  # merged.empty()
            "A_STRING @[ @i:EXPRESSION @] COMPARISON|-|)": ".charAt({i})",  # push_back(s[i])
            "A_MAP @[ @k:EXPRESSION @] COMPARISON|;|)": ".get({k})",  # counts[word];
            "A_PAIR . @first": "key",  # a.first
            # sort(b.begin(),b.end())
            "f:sort|reverse ( v:NAME . begin ( ) , v:NAME . end ( ) )": "ranges::{f}({v})",
            "@__builtin_popcount|__builtin_popcountll (": ("std::popcount", "popcount"),
            "@accumulate (": "std::sum",
            "@to_string (": ("std::toString", "std::str"),
            "@__gcd|sqrt|abs (": "std::math::$",
            # ios::sync_with_stdio(false)
            "@ios_base|ios :: sync_with_stdio": ("ios::base", "cin", "iostream_base"),
            # ios::sync_with_stdio(false)
            "ios_base|ios :: @sync_with_stdio": ("sync_with_stdin", "sync"),
            "@max|min|swap|abs ( NAME": ("std::$_value", "Utils::$"),  # max(big, 0LL)
            "std :: @n:NAME": "{n}s",  # std::tolower(c)
        }
    )
