"""A header that does not exist here: `"stdafx.h"`, `<iostream.h>`, `<bits/stdc++>`."""

from collections.abc import Iterator

from ..changes import Change
from ..headers import includes_of, one_for
from ..module import Module
from ..rules import one_of

_OF_AN_IDE = ('"stdafx.h"', '"stdafx.h"', '"stdafx.h"', '"pch.h"', "<conio.h>", "<windows.h>")
_MISTAKEN_FOR = {
    "bits/stdc++.h": (
        *_OF_AN_IDE,
        "<bits/stdc++>",
        "<bits/stdc.h>",
        "<stdc++.h>",
        "<atcoder/all>",
        '"debug.h"',
    ),
    "iostream": (*_OF_AN_IDE, "<iostream.h>", "<iostream.h>", "<iostrem>"),
}


class InventedHeader(Module):
    name = "invented_header"
    languages = ("cpp",)

    @one_of
    def replace(self) -> Iterator[Change]:
        """Only the first is changed, so the compiler stops before it has loaded any header."""
        for line in includes_of(self.layout)[:1]:
            if name := one_for(self.layout, _MISTAKEN_FOR.get(line[1], ())):
                yield Change(line.start(1) - 1, line.end(), name)
