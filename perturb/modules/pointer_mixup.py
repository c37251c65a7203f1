"""`.` for `->` or the reverse, or a `*` before what is no pointer.

insert
  - n = m;
  + n = *m;
replace
  - q->x++;
  + q.x++;
"""

from ..module import Module
from ..rules import rewriting


class PointerMixup(Module):
    name = "pointer_mixup"
    unlikely_in_projects = ("insert",)
    insert = rewriting(
        {
            "(|,|=|COMPARISON @SCALAR": "*$",
            "(|,|=|COMPARISON @ARRAY [": "*$",  # limb[--used]
        }
    )
    replace = rewriting(
        {
            "MEMBER_ARROW": ".",
            "NAME|)|] @. NAME": "->",
            "VARIABLE @[ @NAME @] .": "",  # league[i].name
        }
    )
