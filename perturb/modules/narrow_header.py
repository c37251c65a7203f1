"""`<iostream>` is trusted to declare what `<bits/stdc++.h>` does.

replace
  - #include <bits/stdc++.h>
  - std::map<int, int> seen;
  + #include <iostream>
  + std::map<int, int> seen;
"""

from collections.abc import Iterator

from ..changes import Change
from ..headers import includes_of
from ..module import Module
from ..rules import one_of

_BEYOND_IOSTREAM = (
    "vector",
    "sort",
    "map",
    "set",
    "queue",
    "memset",
    "sqrt",
    "pow",
    "INT_MAX",
    "LLONG_MAX",
    "setprecision",
    "stringstream",
    "reverse",
    "assert",
    "function",
)


class NarrowHeader(Module):
    name = "narrow_header"
    languages = ("cpp",)

    @one_of
    def replace(self) -> Iterator[Change]:
        if not self.layout.places.keys().isdisjoint(_BEYOND_IOSTREAM):
            for line in includes_of(self.layout)[:1]:
                if line[1] == "bits/stdc++.h":
                    yield Change(*line.span(1), "iostream")
