"""Type inference. Python itself confirms what is called broken, and what must not be."""

import cProfile

import pytest
from repairforge.verify import VerifyOptions, verify_code
from repairforge.verify.analysis.findings import Survey
from repairforge.verify.analysis.program import Program
from repairforge.verify.patterns import PATTERNS

ONLY_ASK = VerifyOptions(questions_only=True)


def findings(code):
    return verify_code(code, options=ONLY_ASK).findings


@pytest.mark.parametrize(
    "code",
    [
        "'a b'.split()[0].upper()",
        "def f(text: str):\n    return text.strip().lower()",
        "import os.path\nos.path.join('a', 'b').endswith('b')",
        "import re\nre.compile('a').match('a')",
        "from collections import Counter\nCounter('aa').most_common(1)",
        "class A:\n    def __g(self): ...\n    def f(self):\n        self.__g()",
        "def f():\n    seen = set()\n    seen.add(1)",
        "class A:\n    def __init__(self):\n        self.n = 1\n    def f(self):\n        self.n",
        "def f(x):\n    return x.name if hasattr(x, 'name') else x.__class__",
        "def f(x):\n    try:\n        return x.name\n    except AttributeError:\n        return 1",
    ],
)
def test_a_sound_attribute_is_not_asked_about(code):
    result = verify_code(code, options=ONLY_ASK)
    assert (result.status, result.questions) == ("sound", [])


@pytest.mark.parametrize(
    ("code", "symbol", "evidence"),
    [
        ("def f(text: str):\n    return text.uppercase()\nf('a')", "text.uppercase", "`upper`"),
        ("def f():\n    items = []\n    items.push(1)\nf()", "items.push", "`list`"),
        ("import math\nmath.squareroot(2)", "math.squareroot", "`sqrt`"),
        ("import json as j\nj.parse('1')", "j.parse", "the module `json`"),
        ("counts = {}\ncounts.iteritems()", "counts.iteritems", "`items`"),
        ("from datetime import datetime\ndatetime.datetime", "datetime.datetime", "`datetime`"),
        ("from pathlib import Path\nPath('a').ext", "Path('a').ext", "`pathlib."),
        ("'a'.upper().size", "'a'.upper().size", "`str`"),
        (
            "class A:\n    def area(self): ...\n    def f(self):\n        self.aera()\nA().f()",
            "self.aera",
            "`area`",
        ),
    ],
)
def test_a_missing_attribute_of_a_certain_type_is_broken(code, symbol, evidence):
    with pytest.raises(AttributeError):
        exec(code, {})
    (finding,) = findings(code)
    assert (finding.symbol, finding.verdict) == (symbol, "broken")
    assert evidence in finding.evidence


@pytest.mark.parametrize(
    "code",
    [
        "def f(x):\n    return x.real\nf(1)",
        "def f(x=''):\n    return x.real\nf(1)",
        "def f(x):\n    return (x or []).keys()\nf({1: 2})",
        "def f(x: int):\n    if isinstance(x, str):\n        return x.upper()\nf('a')",
        "def f(x: float):\n    x = str(x)\n    return x.upper()\nf(1.0)",
        "from typing import Sequence\ndef f(x: Sequence):\n    x.append(1)\nf([])",
        "class A:\n    def __getattr__(self, name): ...\nA().anything",
        "class A: ...\na = A()\nsetattr(a, 'n', 1)\na.n",
        "import types\ntypes.SimpleNamespace(n=1).n",
        "from collections import namedtuple\nnamedtuple('P', 'x y')(1, 2).x",
        "import enum\nclass C(enum.Enum):\n    RED = 1\nC.RED.value",
        "class Base:\n    def f(self):\n        return self.g()\n"
        "class A(Base):\n    def g(self): ...\nA().f()",
        "import sys\nif sys.platform == 'win32':\n    sys.getwindowsversion()",
        "import sys\nif getattr(sys, 'frozen', False):\n    sys._MEIPASS",
        "from pathlib import Path\nPath('a').with_name('b').exists()",
        "from pathlib import Path\n(Path('a') / 'b').parent.exists()",
        "import io\nwith io.StringIO() as out:\n    out.getvalue()",
        "from urllib.parse import urlsplit\nurlsplit('a')._replace(path='b').geturl()",
        "class NamedMixin:\n    def f(self):\n        return self.name",
        "def f(): ...\nf.calls = 0\nf.calls",
        "a, b = [], 'x'\nb.upper()",
        "import functools\n@functools.lru_cache\ndef f() -> int: ...\nf.cache_clear()",
    ],
)
def test_code_that_runs_is_never_called_broken(code):
    exec(code, {"__name__": "sample"})
    assert [one for one in findings(code) if one.verdict == "broken"] == []


@pytest.mark.parametrize(
    "code", ["def f(node):\n    return node.children", "import numpy\nnumpy.children"]
)
def test_an_attribute_of_an_unknown_type_is_asked_about(code):
    result = verify_code(code, options=ONLY_ASK)
    assert result.status == "unknown"
    assert ".children`" in result.questions[0].text


def test_the_paper_asks_about_sound_attributes_too_and_only_about_names_that_are_called():
    code = "def f(text: str):\n    return helper(text.lower(), LIMIT)\n"
    paper = verify_code(code, options=VerifyOptions(strategy="paper", questions_only=True))
    assert [one.symbol for one in paper.findings] == ["helper", "text.lower"]
    assert [one.symbol for one in findings(code)] == ["helper", "LIMIT"]


def test_the_end_of_a_long_file_is_judged_as_its_start_is():
    code = "text = 'a'\n" + "".join(f"n{n} = text.find('{n}')\n" for n in range(350))
    assert [(one.line, one.verdict) for one in findings(code + "text.size")] == [(352, "broken")]


def test_a_relative_import_does_not_make_inference_fail():
    code = "from . import util\ntotal = util.count()\ntotal.real"
    assert [(one.verdict, one.evidence) for one in findings(code)] == [("unknown", "")] * 2


def test_the_work_grows_in_step_with_the_length_of_a_file():
    """Counted in calls of Python functions, which load on the machine does not change."""

    def calls_for(functions):
        body = "def f{0}(text: str):\n    words = text.split()\n    words.sort(), lost{0}\n"
        sample = Program("".join(map(body.format, range(functions))))
        with cProfile.Profile() as profile:
            Survey(sample, PATTERNS)
        return sum(one.callcount for one in profile.getstats())

    calls_for(1)
    assert calls_for(100) < 11 * calls_for(10)


def test_types_are_inferred_where_no_cache_can_be_kept(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    # No other test has had this module's stub parsed.
    (finding,) = findings("import graphlib\ngraphlib.TopologicalSorter().size")
    assert finding.verdict == "broken"


def test_one_program_does_not_colour_the_next():
    """Members are remembered by type, and a class has the same name as its instances."""
    programs = [
        "from fractions import Fraction\nFraction.numerator",
        "from fractions import Fraction\nFraction(1).numerator",
        "class A:\n    x = 1\nA().x",
        "class A:\n    y = 1\nA().y",
    ]
    assert [findings(code) for code in programs] == [()] * len(programs)
