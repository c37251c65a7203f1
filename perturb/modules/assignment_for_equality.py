"""`=` where `==` was meant: `if (n % 2 = 0)`.

replace
  - if (n % 2 == 0);
  + if (n % 2 = 0);
"""

from ..module import Module
from ..rules import rewriting


class AssignmentForEquality(Module):
    name = "assignment_for_equality"
    # A lone `if (n = 0)` compiles, so it would teach nothing.
    replace = rewriting(
        {
            "ARITHMETIC|LOGIC NAME|NUMBER @==": "=",  # '/' && rhs == 0
            ") @==": "=",
            "LOGIC NAME [ NAME ] @==": "=",  # len && str[j]==str[i]
        }
    )
