"""`.` for `->` or the reverse, or a `*` before what is no pointer."""

from ..module import Module
from ..rules import rewriting


class PointerMixup(Module):
    name = "pointer_mixup"
    unlikely_in_projects = ("insert",)
    insert = rewriting({"(|,|=|COMPARISON @SCALAR": "*$", "(|,|=|COMPARISON @ARRAY [": "*$"})
    replace = rewriting({"->": ".", "@. NAME": "->", "VARIABLE @[ @NAME @] .": ""})
