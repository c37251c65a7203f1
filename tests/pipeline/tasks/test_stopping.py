"""Where a compile of a broken source may stop."""

from repairforge.files.edits import Edit
from repairforge.pipeline.tasks.stopping import Stops
from repairforge.syntax import Source

CODE = """\
static int twice(int n) { return 2 * n; }
int Box::area(int side) const { int inner = side; return twice(inner); }
int Box::edge(int side) const { return side; }
"""


def stop_after_an_edit_at(text):
    at = CODE.index(text)
    return Stops(Source(CODE, "cpp")).after([Edit(at, at + 1, "x")])


def test_a_broken_head_may_cost_a_static_function_its_only_caller():
    assert stop_after_an_edit_at("area") is None
    assert stop_after_an_edit_at("edge") is not None


def test_a_broken_statement_stops_at_its_functions_end():
    assert stop_after_an_edit_at("inner = side") == CODE.index("\nint Box::edge")
