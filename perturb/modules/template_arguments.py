"""A template's arguments are missing or left open: `vector v;`, `map<int> m;`.

delete
  - vector<int> w;
  + vector w;
replace
  - vector<vector<int>> w;
  + vector<vector<int> w;
"""

from ..module import Module
from ..rules import deleting, rewriting


class TemplateArguments(Module):
    name = "template_arguments"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "replace")
    delete = deleting(
        "NAME @< @TYPE @>",  # set<int> ready
        "< TYPE|string @, @TYPE >",  # map<int, char> w
        "< TYPE @>",  # set<int> ready
    )
    replace = rewriting({"TYPE @>>": ">"})
