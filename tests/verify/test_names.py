"""Scope analysis, with Python itself as the judge: each of these programs is ours, and is run."""

import pytest
from repairforge.verify import VerifyOptions, verify_code

ONLY_ASK = VerifyOptions(questions_only=True)


def doubts(code, context=""):
    found = verify_code(code, context, ONLY_ASK).findings
    return [(one.symbol, one.verdict) for one in found if one.pattern != "wrong-attribute"]


@pytest.mark.parametrize(
    "code",
    [
        "pairs = [(a, b) for a in 'xy' for b in a if b]",
        "def outer(n):\n    def inner():\n        return n\n    return inner()\nouter(1)",
        "def init():\n    global size\n    size = 1\ndef use():\n    return size\ninit(), use()",
        "def f():\n    n = 0\n    def g():\n        nonlocal n\n        n += 1\n    g()\nf()",
        "try:\n    int('x')\nexcept ValueError as error:\n    str(error)",
        "match [1, {'k': 2}]:\n    case [a, {'k': b, **rest}] as whole:\n        a, b, rest, whole",
        "async def f(xs):\n    async with xs as held:\n        return [x async for x in held]",
        "from math import *\nsqrt(pi)",
        "def add(): ...\ndef add_all():\n    add()\nadd_all()\ndel add",
        "[last := n for n in (1, 2)]\nlast",
        "def f():\n    return g()\ndef g():\n    return 1\nf()",
        "def f(x: 'Later'):\n    y: Missing = x\n    return y\nf(1)",
        "from __future__ import annotations\ndef f(x: Missing) -> Missing: ...",
        "try:\n    unicode\nexcept NameError:\n    unicode = str",
        "for n in (0, 1):\n    if n:\n        str(before)\n    before = n",
        "class A:\n    def f(self):\n        return __class__, __name__\nA().f()",
    ],
)
def test_a_name_that_resolves_is_not_asked_about(code):
    exec(code, {"__name__": "sample"})
    assert doubts(code) == []


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("def f(x):\n    return helper(x)\nf(1)", "helper"),
        ("[n for n in (1, 2)]\nn", "n"),
        ("try:\n    int('x')\nexcept ValueError as error:\n    pass\nerror", "error"),
        ("class A:\n    size = 1\n    def f(self):\n        return size\nA().f()", "size"),
        ("def f():\n    global total\n    return total\nf()", "total"),
        ("def f():\n    global total\n    total += 1\nf()", "total"),
        ("n = 1\ndef f():\n    n += 1\nf()", "n"),
        ("x = 1\ndel x\nx", "x"),
        ("from math import *\nsqrt(tau_squared)", "tau_squared"),
        ("def f(x: Missing): ...\nf.__annotations__", "Missing"),  # Python 3.14 waits until then.
        ("try:\n    helper()\nexcept:\n    raise", "helper"),
        ("é = 1\nf'{é} {nothing}'", "nothing"),
        ("match 1:\n    case Point(): pass", "Point"),
    ],
)
def test_a_name_that_fails_is_broken(code, name):
    with pytest.raises(NameError, match=f"'{name}'"):
        exec(compile(code, "sample", "exec", dont_inherit=True), {})
    assert doubts(code) == [(name, "broken")]


@pytest.mark.parametrize(
    "opening", ["from shapes import *", "from . import *", "exec(input())", "globals()['a'] = 1"]
)
def test_a_name_that_something_unseen_may_define_is_unknown(opening):
    assert doubts(f"{opening}\narea(1)") == [("area", "unknown")]


def test_the_context_defines_names_and_is_not_itself_reviewed():
    assert doubts("def f():\n    return helper(LIMIT)\n", "def helper(n):\n    return lost") == [
        ("LIMIT", "broken")
    ]


def test_a_place_counts_characters_from_one_within_the_code():
    (finding,) = verify_code("\nx = 'é😀' + lost\n", "import os\n", ONLY_ASK).findings
    assert (finding.line, finding.column) == (2, 12)


def test_a_near_miss_is_offered_but_never_the_caller_itself():
    code = "def count_words(t): ...\ndef count_lines(t):\n    return count_word(t), count_line(t)"
    first, second = verify_code(code, options=ONLY_ASK).findings
    assert "`count_words`" in first.evidence
    assert "`count_lines`" not in second.evidence
