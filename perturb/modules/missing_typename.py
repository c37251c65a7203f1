"""`typename` is missing before a dependent name, or a template lacks its `template` line.

delete
  - template <class T> void f() { typename T::iterator it; }
  + template <class T> void f() { T::iterator it; }
"""

from collections.abc import Iterator
from random import Random

from .. import changes
from ..changes import Change, Made
from ..module import Module
from ..rules import deleting, one_of


class MissingTypename(Module):
    name = "missing_typename"
    languages = ("cpp",)
    longest_repair = 3

    def delete(self, rng: Random) -> Made:
        return (rng.random() < 0.7 and self._drop_keyword(rng)) or self._drop_head(rng)

    _drop_keyword = deleting(
        "@typename NAME ::|<",  # typename T::iterator
        "template < @typename|class NAME",  # template<class T
    )

    @one_of
    def _drop_head(self) -> Iterator[Change]:
        for span in self.layout.find("template < typename|class NAME >"):
            yield changes.drop_lines(self.source.code, *self.source.extent(span))
