"""A header that does not exist here: `"stdafx.h"`, `<iostream.h>`, `<bits/stdc++>`.

replace
  - #include <iostream>
  + #include <iostream.h>
"""

from collections.abc import Iterator

from ..changes import Change
from ..headers import includes_of, one_for
from ..module import Module
from ..rules import one_of

# The commoner ones are listed more than once.
_ELSEWHERE = """ "stdafx.h" "stdafx.h" "stdafx.h" "pch.h" <conio.h> <windows.h> <intrin.h> <tchar.h>
    "debug.h" "library.h" "template.h" "testlib.h" "prettyprint.hpp" <atcoder/all> <atcoder/modint>
    <boost/multiprecision/cpp_int.hpp> """
_MISTAKEN_FOR = {
    "cpp": {
        "bits/stdc++.h": f"{_ELSEWHERE} <bits/stdc++> <bits/stdc.h> <stdc++.h> <bit/stdc++.h>",
        "iostream": f"{_ELSEWHERE} <iostream.h> <iostream.h> <iostream.h> <iostrem>",
        "cstdio": f"{_ELSEWHERE} <stdio> <cstdio.h>",
    },
    "c": {
        "stdio.h": '<conio.h> <studio.h> <stdio> "stdafx.h"',
        "stdlib.h": "<windows.h> <conio.h>",
    },
}


class InventedHeader(Module):
    name = "invented_header"

    @one_of
    def replace(self) -> Iterator[Change]:
        """In C++ only the first is changed, so the compiler stops before it loads any header."""
        language, lines = self.source.language, includes_of(self.layout)
        for line in lines if language == "c" else lines[:1]:
            if name := one_for(self.layout, _MISTAKEN_FOR[language].get(line[1], "").split()):
                yield Change(line.start(1) - 1, line.end(), name)
