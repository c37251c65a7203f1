"""A template's arguments are missing or left open: `vector v;`, `map<int> m;`."""

from ..module import Module
from ..rules import deleting, rewriting


class TemplateArguments(Module):
    name = "template_arguments"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "replace")
    delete = deleting("NAME @< @TYPE @>", "< TYPE|string @, @TYPE >", "< TYPE @>")
    replace = rewriting({"TYPE @>>": ">"})
