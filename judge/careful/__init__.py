"""Whether a repair is careful: small, needed, and faithful to what its author wrote.

`careful_size` is the part that needs no compiler, so a search can ask it of every candidate.
`is_careful` is the whole of it. Neither knows the true fix, so they are filters and not proofs.
"""

from .check import is_careful
from .tokens import careful_size

__all__ = ["careful_size", "is_careful"]
