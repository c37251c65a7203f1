import math
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.repair.synthesis.inputs.candidates import Candidate
from repairforge.repair.synthesis.search.pools import Pools

TEXTS = "abcd"
COSTS = st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=4), min_size=1, max_size=4)
CONDITIONS = st.tuples(st.integers(0, 3), st.sets(st.sampled_from(TEXTS)))


def pools_of(costs):
    return Pools([list(map(Candidate, TEXTS, line)) for line in costs])


def drain(pools, **options):
    while texts := pools.best(**options):
        pools.strike(texts)
        yield texts


@given(COSTS, st.lists(st.lists(CONDITIONS, min_size=1, max_size=3), max_size=4))
def test_programs_come_once_each_cheapest_first_and_those_in_conflict_last(costs, conflicts):
    conflicts = [[(line % len(costs), texts) for line, texts in one] for one in conflicts]
    pools = pools_of(costs)
    for conflict in conflicts:
        pools.rule_out([(line, texts.__contains__) for line, texts in conflict])
    every = set(product(*(TEXTS[: len(line)] for line in costs)))
    barred = {p for p in every for one in conflicts if all(p[at] in texts for at, texts in one)}
    for expected, heed in ((every - barred, True), (barred, False)):
        taken = list(drain(pools, heed_conflicts=heed))
        totals = [sum(map(pools.cost, range(len(costs)), texts)) for texts in taken]
        assert sorted(taken) == sorted(expected)
        assert totals == sorted(totals)


def test_a_change_of_cost_reorders_what_is_left():
    pools = pools_of([[0, 1], [0, 2]])
    pools.strike(pools.best())
    assert pools.best() == ("b", "a")
    pools.mark_down(1, "a", 5)
    pools.offer(0, "z", 0.5)
    assert ["".join(texts) for texts in drain(pools)] == ["ab", "zb", "bb", "za", "ba"]


def test_an_offer_of_a_known_line_adds_to_its_probability():
    pools = Pools([[Candidate("if (x) y++;", -math.log(0.2))]])
    pools.offer(0, "if (x) { y++; }", -math.log(0.3))
    assert pools.cost(0, "if (x) y++;") == pytest.approx(-math.log(0.5))
    assert len(list(drain(pools))) == 1


def test_a_dear_way_out_of_a_conflict_is_found_past_countless_cheaper_programs():
    pools = pools_of([[0, 50], *[[0, 0.1, 0.2]] * 60])
    pools.rule_out([(0, "a".__eq__), (60, lambda text: True)])
    assert pools.best() == ("b", *"a" * 60)
