"""A member that would be handy and does not exist: `s.contains(x)`, `q.peek()`, `std::sum`."""

from ..module import Module
from ..rules import rewriting


class InventedMember(Module):
    name = "invented_member"
    languages = ("cpp",)
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "A_SET|A_MAP . @count (": ("contains", "contains", "containsKey", "has"),
            "A_VECTOR . @size (": ("length", "Count", "len"),
            "A_STRING . @length|size (": ("Length", "len"),
            "A_VECTOR @. @size @( @)": (".length", ".Count"),
            "A_VECTOR . @push_back|pb (": ("add", "append", "Add", "push"),
            "A_SET . @insert (": ("add", "push_back", "push"),
            "A_QUEUE . @front|top (": ("peek", "poll", "head"),
            ". @substr (": ("substring", "Substring"),
            ". @empty (": ("isEmpty", "is_empty"),
            "A_STRING @[ @i:EXPRESSION @] COMPARISON|-|)": ".charAt({i})",
            "A_MAP @[ @k:EXPRESSION @] COMPARISON|;|)": ".get({k})",
            "A_PAIR . @first": "key",
            "f:sort|reverse ( v:NAME . begin ( ) , v:NAME . end ( ) )": "ranges::{f}({v})",
            "@__builtin_popcount|__builtin_popcountll (": ("std::popcount", "popcount"),
            "@accumulate (": "std::sum",
            "@to_string (": ("std::toString", "std::str"),
            "@__gcd|sqrt|abs (": "std::math::$",
            "@ios_base|ios :: sync_with_stdio": ("ios::base", "cin", "iostream_base"),
            "ios_base|ios :: @sync_with_stdio": ("sync_with_stdin", "sync"),
            "@max|min|swap|abs ( NAME": ("std::$_value", "Utils::$"),
            "std :: @n:NAME": "{n}s",
        }
    )
