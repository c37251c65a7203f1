"""A `using` line is forgotten, or mistyped: `using namespace std`, `using std;`.

delete
  - namespace A { int k; }
  - using A::k;
  - int j = k;
  + namespace A { int k; }
  + int j = k;
replace
  - using namespace std;
  + using namespace sdt;
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of, rewriting
from ..spelling import slip


class DroppedUsing(Module):
    name = "dropped_using"
    languages = ("cpp",)
    longest_repair = 4
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            # using namespace A;
            "using @namespace NAME ;": (
                lambda word, rng: rng.choice(("", "name space", slip(word, rng)))
            ),
            "using namespace @std ;": ("st", "sdt", "Std"),  # using namespace std;
            "using namespace @NAME @;": lambda text, rng: text[:-1].rstrip(),  # using namespace A;
        }
    )

    @one_of
    def delete(self) -> Iterator[Change]:
        for pattern in ("using namespace NAME ;", "using NAME :: NAME ;"):
            for span in self.layout.find(pattern):
                yield changes.drop_lines(self.source.code, *self.source.extent(span))
