"""Code that works is never called broken, and by default nothing is printed about it."""

import importlib.util
from pathlib import Path

import pytest
from repairforge.verify import VerifyOptions, verify_code

ONLY_ASK = VerifyOptions(questions_only=True)
PROGRAMS = Path(__file__).with_name("working_programs.txt").read_text().split("\n# ")[1:]


def printed(code):
    findings = verify_code(code, options=ONLY_ASK).findings
    return [(one.symbol, one.severity) for one in findings if one.likely]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.partition("\n")[0])
def test_a_program_that_runs_is_passed_and_left_as_it_is(program):
    code = f"# {program}"
    exec(compile(code, "sample", "exec", dont_inherit=True), {"__name__": __name__})
    result = verify_code(code)
    assert [one for one in result.findings if one.likely] == []
    assert result.repaired == code


@pytest.mark.parametrize("module", ["six", "packaging.version", "packaging._musllinux"])
def test_real_libraries_are_passed(module):
    assert printed(Path(importlib.util.find_spec(module).origin).read_text()) == []


@pytest.mark.parametrize(
    ("code", "symbol"),
    [
        ("import sys\nif sys.platform == 'win32':\n    helper()", "helper"),
        ("try:\n    helper()\nexcept Exception:\n    pass", "helper"),
        ("class A:\n    def __init__(self):\n        self.lost()", "self.lost"),
        ("import urllib, email.message\nurllib.parse", "urllib.parse"),
    ],
)
def test_what_may_yet_work_is_only_likely(code, symbol):
    assert printed(code) == [(symbol, "likely")]


@pytest.mark.parametrize(
    ("code", "symbol"),
    [
        ("import sys\nif sys.version_info < (3,):\n    pass\nunicode('a')", "unicode"),
        ("def f(n):\n    if n < 0:\n        raise ValueError\n    return lost\nf(1)", "lost"),
        ("def f():\n    n = 1\n    del n\n    return n\nf()", "n"),
        ("try:\n    helper()\nexcept KeyError:\n    pass", "helper"),
        ("def f(x):\n    if hasattr(x, 'a'):\n        return 1\n    return lost\nf(1)", "lost"),
        ("def count_windows(xs):\n    return xs[:size]\ncount_windows([])", "size"),
        ("def f(platform):\n    if platform:\n        return lost\nf(1)", "lost"),
        ("def f(x):\n    return [].push(x)\nf(1)", "[].push"),
    ],
)
def test_a_guard_excuses_only_what_it_guards(code, symbol):
    with pytest.raises((NameError, AttributeError)):
        exec(code, {})
    assert printed(code) in ([(symbol, "broken")], [(symbol, "likely")])
