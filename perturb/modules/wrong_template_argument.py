"""A template has the wrong arguments: a level too few, a size that varies, a key with no hash.

delete
  - map<int, char> w;
  + map<int> w;
replace
  - vector<char> w;
  + vector(char) w;
"""

from ..module import Module
from ..rules import deleting, rewriting

_ADAPTER = "priority_queue < WHOLE_TYPE"


class WrongTemplateArgument(Module):
    name = "wrong_template_argument"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "replace")
    delete = deleting(
        f"{_ADAPTER} @, @WHOLE_TYPE ,",  # priority_queue<P, vector<P>,
        "greater|less ANGLES @( @)",  # greater<int>()
        "map|pair|unordered_map < WHOLE_TYPE @, @WHOLE_TYPE >",  # pair<ll, int>
        "vector|set|map|queue|stack|pair|greater @ANGLES NAME|(",  # greater<int>()
        "array < WHOLE_TYPE @, @NUMBER >",  # array<string, 26> morse
    )
    replace = rewriting(
        {
            "vector < vector < t:WHOLE_TYPE >>": "vector<{t}>",  # vector<vector<int>>
            "vector < vector < t:WHOLE_TYPE > >": "vector<{t}>",  # vector<vector<int> > w
            "vector < @t:WHOLE_TYPE @> NEW_VARIABLE": ("vector<{t}>>",),  # vector<T> tree
            "vector < @TYPE > (": ("bool", "char"),  # vector<int>(w,-1)
            "vector|set|queue|stack < @int > NAME": ("string", "Integer", "n"),  # set<int> ready
            "map < @string|char ,": "int",  # map<char,
            "@map|set < pair|vector|pii|pll": "unordered_$",  # set<pair
            # set<int> ready
            "vector|set|map|queue|stack|pair @< t:WHOLE_TYPE @> NEW_VARIABLE": ("({t})", "[{t}]"),
            "vector|set|queue|stack < @t:WHOLE_TYPE > NEW_VARIABLE": "{t}, {t}",  # set<int> ready
            "bitset < @NUMBER|NAME >": "n",  # bitset<10> inRow[9]
            "@pair < WHOLE_TYPE , WHOLE_TYPE >": "vector",  # pair<ll, int>
        }
    )
