"""A type has a word too many: `long long long`, `long ll`, `void int`."""

from ..module import Module
from ..rules import rewriting


class DoubledType(Module):
    name = "doubled_type"

    insert = rewriting(
        {
            "long @long NAME|int": "$ long",
            "@int NEW_VARIABLE|FUNCTION": ("$ int", "$ long long long", "bool $", "void $"),
            "@ll|LL NAME": ("unsigned $", "long $", "$ int"),
            "@double|bool|char|string NEW_VARIABLE": ("int $", "long long $"),
            "@const TYPE": "$ const",
        }
    )
