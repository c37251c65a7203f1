"""A type is written again in a list, a call or a test: `int a, int b;`, `f(int n)`.

insert
  - int j, k;
  + int j, int k;
"""

from ..module import Module
from ..rules import rewriting


class RepeatedType(Module):
    name = "repeated_type"
    unlikely_in_projects = ("insert",)
    insert = rewriting(
        {
            "DECLARATION_COMMA @DECLARED": "int $",
            "CALL ( @VARIABLE ,|)": "int $",  # MAX(best,here)
            ", @VARIABLE )": "int $",  # MAX(best,here)
            "if|while ( @SCALAR": "int $",  # if (c == '\n')
        }
    )
