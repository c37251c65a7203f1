import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.verify import verify_code


@pytest.mark.parametrize(
    ("code", "statement"),
    [
        ("re.sub('a', 'b', 'c')", "import re"),
        ("os.path.join('a')", "import os"),
        ("urllib.parse.quote('a b')", "import urllib.parse"),
        ("heappush([], 1)", "from heapq import heappush"),
        ("defaultdict(list)", "from collections import defaultdict"),
        ("Counter('aa')", "from collections import Counter"),
        ("reduce(max, [1])", "from functools import reduce"),
        ("urlparse('a')", "from urllib.parse import urlparse"),
        ("Path('a').name", "from pathlib import Path"),
        ("Decimal('1')", "from decimal import Decimal"),
        ("x: Optional[int] = None", "from typing import Optional"),
        ("datetime.now()", "from datetime import datetime"),
        ("datetime.timedelta(1)", "import datetime"),
        ("time.sleep(0)", "import time"),
        ("ElementTree.fromstring('<a/>')", "from xml.etree import ElementTree"),
        ("zlib.crc32(b'')", "import zlib"),
        ("lambda string, known=string.digits: string", "import string"),
    ],
)
def test_the_one_good_reading_is_imported_and_then_the_code_runs(code, statement):
    result = verify_code(code + "\n")
    assert result.repaired == f"{statement}\n\n{code}\n"
    assert result.repairs == [f"added `{statement}`"]
    exec(result.repaired, {})


@pytest.mark.parametrize(
    "code",
    [
        "merge([1], [2])",  # As likely a helper that was never written.
        "loads('1')",  # json's, pickle's or marshal's.
        "string.upper()",  # A variable: the module has no `upper`.
        "heappush([])",  # heapq's takes two arguments.
        "np.zeros(1)",
        "def f():\n    re.sub\n    re = 1",
        "def f():\n    deque = 1\ndef g():\n    return deque()",
        "from shapes import *\nmath.pi",
        "import sys\nif sys.version_info < (3,):\n    xrange(1)",
        "long + 1",
    ],
)
def test_a_doubtful_name_is_left_for_a_question(code):
    result = verify_code(code)
    assert (result.repaired, result.repairs) == (code, [])
    assert result.questions


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '#!python\n"""Doc."""\nfrom __future__ import annotations\n\nmath.pi\n',
            '#!python\n"""Doc."""\nfrom __future__ import annotations\nimport math\n\nmath.pi\n',
        ),
        (
            "# coding: utf-8\n# f\n@lru_cache\ndef f(): 1\n",
            "# coding: utf-8\nfrom functools import lru_cache\n\n\n# f\n@lru_cache\ndef f(): 1\n",
        ),
        ("\ufeffx = 1\r\nmath.pi", "\ufeffimport math\r\n\r\nx = 1\r\nmath.pi"),
        ("import urllib\n\nurllib.parse\n", "import urllib\nimport urllib.parse\n\nurllib.parse\n"),
        ("'é', xrange(2), xrange(3)\n", "'é', range(2), range(3)\n"),
        ("isinstance(1, (long, basestring))\n", "isinstance(1, (int, str))\n"),
        ("Here:\n```python\nmath.pi\n```\nDone.\n", "import math\n\nmath.pi\n"),
    ],
)
def test_a_repair_keeps_the_layout(before, after):
    assert verify_code(before).repaired == after


@pytest.mark.parametrize(
    ("context", "code", "repaired"),
    [
        ("import math", "math.pi\n", "math.pi\n"),
        ("def f():\n", "\treturn math.pi\n", "\timport math\n\treturn math.pi\n"),
        (
            "class A:\n",
            "    def f(self):\n        return math.pi\n",
            "    def f(self):\n        import math\n        return math.pi\n",
        ),
    ],
)
def test_only_the_code_is_edited_and_it_still_follows_its_context(context, code, repaired):
    assert verify_code(code, context).repaired == repaired


PIECES = [
    "import os",
    '"""Text."""',
    "# comment",
    "",
    "\f",
    "x = math.pi",
    "y = 'é'; z = xrange(2)",
    "def f(a):\n    return heappush(a, lost)",
    "class A:\n\tn = re.I",
    "if os:\n  w = (1,\n json.dumps)",
    "s = '''\n```\n'''",
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=5), st.sampled_from(["\n", "\r\n", "\r"]))
def test_mending_is_finished_in_one_pass_and_loses_no_line(pieces, end):
    code = "\n".join([*pieces, ""]).replace("\n", end)
    result = verify_code(code)
    assert result.status != "unreadable"
    assert verify_code(result.repaired).repaired == result.repaired
    kept = iter(result.repaired.split(end))
    assert all(line in kept for line in code.replace("xrange", "range").split(end))


@settings(max_examples=100)
@given(st.text("ax.()[]:=\n \t'\"`#\\\0\r\ufeffé", max_size=30))
def test_any_text_gets_a_result_and_no_internal_fault(text):
    assert not any("review failed" in one.evidence for one in verify_code(text).findings)
