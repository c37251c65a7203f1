from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq
from repairforge.files.diff import differences
from repairforge.files.edits import Edit, apply_edits, edit_files, edits_between

TOKENS = st.lists(st.sampled_from(["a", "bc", ";", " ", "\n", "é"]), max_size=20)


@settings(derandomize=True, deadline=None)
@given(TOKENS, TOKENS, st.randoms())
def test_the_edits_between_two_texts_give_the_second_in_any_order(old, new, random):
    edits = edits_between(old, new)
    random.shuffle(edits)
    assert apply_edits("".join(old), edits) == "".join(new)


@settings(derandomize=True, deadline=None)
@given(TOKENS, TOKENS)
def test_differences_are_apart_and_keep_as_much_as_can_be_kept(old, new):
    found = differences(old, new)
    assert all(first.old.stop < second.old.start for first, second in pairwise(found))
    assert len(old) - sum(len(one.lost) for one in found) == LCSseq.similarity(old, new)
    assert all([new[at] for at in one.new] == one.added for one in found)


def test_items_with_one_hash_differ():
    assert hash(-1) == hash(-2)
    assert differences([-1], [-2]) == [(range(1), range(1), [-1], [-2])]


def test_long_lists_that_differ_at_both_ends():
    middle = [str(number) for number in range(40_000)]
    found = differences(["a", *middle, "b"], ["c", *middle])
    assert [(one.lost, one.added) for one in found] == [(["a"], ["c"]), (["b"], [])]


def test_insertions_at_one_place_keep_their_order_and_come_before_a_replacement():
    assert apply_edits("ab", [Edit(1, 2, "B"), Edit(1, 1, "y"), Edit(1, 1, "x")]) == "ayxB"


@pytest.mark.parametrize("edits", [[Edit(0, 2, ""), Edit(1, 3, "")], [Edit(2, 9, "")]])
def test_edits_that_overlap_or_lie_outside_are_refused(edits):
    with pytest.raises(ValueError, match="overlaps"):
        apply_edits("abc", edits)


def test_an_edit_reaches_the_file_that_it_names():
    files = {"a.h": "int f();", "a.c": "f();", "b.c": "f();"}
    edits = [Edit(4, 5, "g", "a.h"), Edit(0, 1, "g", "a.c")]
    assert edit_files(files, edits) == {"a.h": "int g();", "a.c": "g();"}
