"""A name lacks its class or namespace, or has one colon for two: `std:cout`."""

from ..module import Module
from ..rules import deleting, rewriting


class DroppedQualifier(Module):
    name = "dropped_qualifier"
    languages = ("cpp",)
    unlikely_in_projects = ("replace",)
    delete = deleting("@NAME @:: METHOD", "@NAME @:: NAME (|)|;|,|<", "std ::")
    replace = rewriting({"NAME @:: NAME": (":", ".")})
