"""The comma or the `&` of `scanf` goes astray: `scanf("%d" &n)`."""

from ..module import Module
from ..rules import deleting, rewriting


class ScanfArguments(Module):
    name = "scanf_arguments"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting("STRING @, &", "@, &")
    replace = rewriting(
        {"@, & NAME": (".", ".", ";"), ", @& NAME": ("%", "7", "&,"), "STRING @, @&": " "}
    )
