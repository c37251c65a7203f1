"""A member is private: `class` for `struct`, or no `public:`."""

from ..module import Module
from ..rules import deleting, rewriting


class PrivateMember(Module):
    name = "private_member"
    languages = ("cpp",)
    delete = deleting("public :", "public|private|protected @:", ": @public NAME", "@friend")
    replace = rewriting(
        {"@struct NAME {": "class", "@public :": "private", "@protected :": "private"}
    )
