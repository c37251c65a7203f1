"""`using namespace std;` or a `std::` is forgotten.

delete
  - std::string word;
  + string word;
"""

from ..module import Module
from ..rules import deleting


class DroppedNamespace(Module):
    name = "dropped_namespace"
    languages = ("cpp",)
    delete = deleting(
        "using namespace std ;",  # using namespace std;
        "std ::",
    )
