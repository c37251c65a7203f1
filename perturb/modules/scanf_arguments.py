"""The comma or the `&` of `scanf` goes astray: `scanf("%d" &n)`.

delete
  - scanf("%d",&n);
  + scanf("%d"&n);
replace
  - scanf("%d",&n);
  + scanf("%d".&n);
"""

from ..module import Module
from ..rules import deleting, rewriting


class ScanfArguments(Module):
    name = "scanf_arguments"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting(
        "STRING @, &",  # "%d %d", &jobs
        "@, &",
    )
    replace = rewriting(
        {
            "@, & NAME": (".", ".", ";"),  # &pins[rolls]
            ", @& NAME": ("%", "7", "&,"),  # &pins[rolls]
            "STRING @, @&": " ",  # "%d %d", &jobs
        }
    )
