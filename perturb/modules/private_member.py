"""A member is private: `class` for `struct`, or no `public:`.

delete
  - class C { public: int k; } c; int j = c.k;
  + class C { int k; } c; int j = c.k;
replace
  - struct S { int k; };
  + class S { int k; };
"""

from ..module import Module
from ..rules import deleting, rewriting


class PrivateMember(Module):
    name = "private_member"
    languages = ("cpp",)
    delete = deleting(
        "public :",
        "public|private|protected @:",
        ": @public NAME",  # : public Shape
        "@friend",
    )
    replace = rewriting(
        {
            "@struct NAME {": "class",  # struct Clock {
            "@public :": "private",
            "@protected :": "private",
        }
    )
