"""A type from Java or C#: `String`, `boolean`, `Integer`, `var`, `int[] a`.

replace
  - bool ok;
  + boolean ok;
"""

from ..module import Module
from ..rules import rewriting


class ForeignType(Module):
    name = "foreign_type"
    languages = ("cpp",)
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "@string NAME|&|>": "String",
            "@bool NAME": ("boolean", "Boolean"),
            # long long best
            "@long @long NAME": ("Long", "int64", "__int64", "BigInteger", "ll", "LL"),
            "@long @long NEW_VARIABLE": ("std::int64", "std::bigint"),  # long long best
            # char code[64];
            "@t:int|char a:NEW_VARIABLE [ n:EXPRESSION @] ;": (
                "{t} {a}[] = new {t}[{n}]",
                "{t}[{n}] {a}",
                "{t} {a} = new {t}[{n}]",
            ),
            "@int main (": ("static $", "public static void"),  # int main(void)
            "@pair <": ("std::Pair", "Pair"),
            "@auto NEW_VARIABLE =": ("var", "let"),  # auto enough =
            "@const TYPE": ("final", "readonly"),
            "@vector <": ("ArrayList", "List", "Vector", "std::Vector"),
            "@map|unordered_map <": ("HashMap", "Dictionary", "std::hash_map"),
            "@set|unordered_set <": "HashSet",
            # char code[64];
            "@int|char @a:NEW_VARIABLE @[ @n:NAME|NUMBER @] ;": "int[] {a} = new int[{n}]",
            ";|} @TYPE FUNCTION": ("public static $", "private $"),  # int get()
        }
    )
