"""Each module opens with an example of before and after for each action, and can make it."""

import re
import sys
from random import Random

import pytest
from repairforge.files.edits import apply_edits
from repairforge.perturb import Module, rewriting
from repairforge.perturb.registry import BUILT_IN, find_module
from repairforge.perturb.roles import ROLES, RUNS
from repairforge.syntax import Source

from .test_mix_file import DOCS

EXAMPLE = re.compile(r"(?m)^(delete|insert|replace)\n((?:  -.*\n)+)((?:  \+.*\n)+)")
# An example is a whole program, or statements that may use these variables.
STATEMENTS = """struct point { int x; } p, *q; int sum(int *values, int size);
int n, m, i, a[9], g[9][9]; long long big; double r; char c;
string s; vector<int> v; map<int, int> seen;
int main() {
%s
return 0;
}
"""
# Such a module gives each program just one of its changes, so several programs are tried.
PROGRAMS = [f"%s\nint k{number};" for number in range(40)]


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_action_has_an_example_that_it_makes(outcomes, name):
    module = find_module(name)
    examples = EXAMPLE.findall(sys.modules[module.__module__].__doc__)
    assert tuple(action for action, _, _ in examples) == module.actions()
    for action, *sides in examples:
        before, after = ("\n".join(line[4:] for line in side.splitlines()) for side in sides)
        assert any(
            around % after in outcomes(name, action, around % before, language, draws=400)
            for around in ("%s", STATEMENTS, *PROGRAMS)
            for language in module.languages
        ), action


def test_the_docs_patterns_do_what_they_show():
    rows = re.findall(r"(?m)^\| `(.+)` \| `\"(.*)\"` \| `(.+)` \| `(.+)` \|$", DOCS)
    assert len(rows) == 5
    for pattern, new, before, after in rows:
        change = rewriting({pattern: new})(Module(Source(before, "cpp")), Random(0))
        assert apply_edits(before, [change]) == after


def test_the_docs_show_every_role():
    assert [role for role in (*ROLES, *RUNS) if f"`{role}`" not in DOCS] == []
