"""A C program includes a header of C++, as when it is given to the wrong compiler.

replace
  - #include <stdio.h>
  + #include <cstdio>
"""

from collections.abc import Iterator

from ..changes import Change
from ..headers import includes_of
from ..module import Module
from ..rules import one_of

# The commoner ones are listed more than once.
_IN_CPP = {
    "stdio.h": "iostream " * 4
    + "cstdio " * 3
    + "bits/stdc++.h " * 3
    + "algorithm algorithm iomanip",
    "stdlib.h": "cstdlib algorithm vector",
    "string.h": "cstring string",
    "math.h": "cmath",
}


class CppHeader(Module):
    name = "cpp_header"
    languages = ("c",)

    @one_of
    def replace(self) -> Iterator[Change]:
        for line in includes_of(self.layout):
            for name in _IN_CPP.get(line[1], "").split():
                yield Change(*line.span(1), name)
