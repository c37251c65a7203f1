"""A value from run time stands where a constant must: `array<int, n>`, `constexpr`."""

from ..module import Module
from ..rules import rewriting


class RuntimeConstant(Module):
    name = "runtime_constant"
    languages = ("cpp",)
    unlikely_in_projects = ("insert", "replace")

    insert = rewriting(
        {
            ";|{|} @int NEW_VARIABLE = AN_INT|A_LONG": "constexpr $",
            ";|{|} @int NEW_VARIABLE = A_STRING|A_VECTOR . size|length": "constexpr $",
        }
    )
    replace = rewriting(
        {
            "vector < t:TYPE > v:NEW_VARIABLE ( n:AN_INT )": "array<{t}, {n}> {v}",
            "t:int|char v:NEW_VARIABLE [ n:AN_INT ]": "array<{t}, {n}> {v}",
            "@const TYPE NEW_VARIABLE = VARIABLE|CALL": "constexpr",
        }
    )
