"""A template has the wrong arguments: a level too few, a size that varies, a key with no hash."""

from ..module import Module
from ..rules import deleting, rewriting

_ADAPTER = "priority_queue < WHOLE_TYPE"


class WrongTemplateArgument(Module):
    name = "wrong_template_argument"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "replace")
    delete = deleting(
        f"{_ADAPTER} @, @WHOLE_TYPE ,",
        "greater|less ANGLES @( @)",
        "map|pair|unordered_map < WHOLE_TYPE @, @WHOLE_TYPE >",
        "vector|set|map|queue|stack|pair|greater @ANGLES NAME|(",
        "array < WHOLE_TYPE @, @NUMBER >",
    )
    replace = rewriting(
        {
            "vector < vector < t:WHOLE_TYPE >>": "vector<{t}>",
            "vector < vector < t:WHOLE_TYPE > >": "vector<{t}>",
            "vector < @t:WHOLE_TYPE @> NEW_VARIABLE": ("vector<{t}>>",),
            "vector < @TYPE > (": ("bool", "char"),
            "vector|set|queue|stack < @int > NAME": ("string", "Integer", "n"),
            "map < @string|char ,": "int",
            "@map|set < pair|vector|pii|pll": "unordered_$",
            "vector|set|map|queue|stack|pair @< t:WHOLE_TYPE @> NEW_VARIABLE": ("({t})", "[{t}]"),
            "vector|set|queue|stack < @t:WHOLE_TYPE > NEW_VARIABLE": "{t}, {t}",
            "bitset < @NUMBER|NAME >": "n",
            "@pair < WHOLE_TYPE , WHOLE_TYPE >": "vector",
        }
    )
