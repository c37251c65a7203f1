"""An `#ifdef` has no `#endif`, or a directive below the includes is misspelled.

delete
  - #ifndef LOCAL
  - int k;
  - #endif
  - int j;
  + #ifndef LOCAL
  + int k;
  + int j;
replace
  - #define N 9
  - int k = N;
  + define N 9
  + int k = N;
"""

import re
from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..headers import is_below_includes
from ..module import Module
from ..rules import one_of

# Where a longer one ended could not be known.
_SHORT_CONDITIONAL = re.compile(r"(?m)^[ \t]*#[ \t]*if.*\n(?:[^#\n]*\n){1,3}[ \t]*(#[ \t]*endif)$")
_DIRECTIVE = re.compile(r"(?m)^[ \t]*(#)(define|ifdef|ifndef|endif)\b")
_SLIPS = {"define": "defien", "ifdef": "idef", "ifndef": "infdef", "endif": "end"}


class UnbalancedConditional(Module):
    name = "unbalanced_conditional"
    unlikely_in_projects = ("replace",)

    @one_of
    def delete(self) -> Iterator[Change]:
        code = self.source.code
        for line in self.layout.lines(_SHORT_CONDITIONAL):
            if is_below_includes(self.layout, line.start()):
                yield changes.drop_lines(code, *line.span(1))

    @one_of
    def replace(self) -> Iterator[Change]:
        for line in self.layout.lines(_DIRECTIVE):
            if is_below_includes(self.layout, line.start()):
                yield Change(*line.span(1), "")
                yield Change(*line.span(2), _SLIPS[line[2]])
