"""A value from run time stands where a constant must: `array<int, n>`, `constexpr`.

insert
  - int k = n;
  + constexpr int k = n;
replace
  - const int k = n;
  + constexpr int k = n;
"""

from ..module import Module
from ..rules import rewriting


class RuntimeConstant(Module):
    name = "runtime_constant"
    languages = ("cpp",)
    unlikely_in_projects = ("insert", "replace")

    insert = rewriting(
        {
            ";|{|} @int NEW_VARIABLE = AN_INT|A_LONG": "constexpr $",  # int k = one
            # int len = s.size()
            ";|{|} @int NEW_VARIABLE = A_STRING|A_VECTOR . size|length": "constexpr $",
        }
    )
    replace = rewriting(
        {
            # vector<int>a(n)
            "vector < t:TYPE > v:NEW_VARIABLE ( n:AN_INT )": "array<{t}, {n}> {v}",
            "t:int|char v:NEW_VARIABLE [ n:AN_INT ]": "array<{t}, {n}> {v}",  # int b[n]
            "@const TYPE NEW_VARIABLE = VARIABLE|CALL": "constexpr",  # const int k = n
        }
    )
