from pathlib import Path

import pytest
from repairforge.repair import FixOptions, fix_code
from repairforge.train import Predictor, Query
from repairforge.train.description import SHIPPED

C = """#include <stdio.h>
int main() {
    int n, total = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        total += i * i;
    printf("%d\\n", total);
    return 0;
}
"""
CPP = """#include <iostream>
using namespace std;
int main() {
    int n;
    cin >> n;
    cout << n * n << endl;
    return 0;
}
"""


def test_it_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 8_000_000


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        (C, "&n);", "&n)"),
        (C, "total += i", "totl += i"),
        (C, "printf", "pritnf"),
        (C, "i < n; i++", "i < n, i++"),
        (CPP, "cin >>", "cin <<"),
    ],
    ids=["semicolon", "name", "call", "for", "stream"],
)
def test_it_repairs_without_the_rules(code, right, wrong):
    repair = fix_code(code.replace(right, wrong), options=FixOptions(rules=False))
    assert repair.repaired == code


def test_a_checkpoint_of_format_1_gives_the_answer_that_it_gave():
    predictor = Predictor.load(Path(__file__).parents[1] / "data" / "model-format-1")
    query = Query(C.replace("&n);", "&n)"), "c", 4, 20, "expected ‘;’ before ‘for’")
    [[best, *_]] = predictor.propose([query], beam=4)
    assert best == (4, '    scanf("%d", &n);', pytest.approx(-0.374, abs=0.002))
