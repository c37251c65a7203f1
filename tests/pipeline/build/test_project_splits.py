from collections import Counter
from random import Random

import pytest
from repairforge.pipeline.build.project_splits import assign_splits


@pytest.mark.parametrize("seed", range(30))
def test_a_huge_file_trains_and_no_split_is_empty(seed):
    rng = Random(seed)
    sizes = {
        f"{seed}/{number}.c": rng.randrange(100, 200) for number in range(rng.randrange(3, 40))
    }
    sizes[f"{seed}/huge.c"] = sum(sizes.values())
    splits = assign_splits(sizes, (90, 5, 5), are_files=True)
    assert splits.keys() == sizes.keys()
    assert splits[f"{seed}/huge.c"] == "train"
    assert len(Counter(splits.values())) == 3


def test_a_split_with_no_share_gets_nothing():
    sizes = {f"{number}.c": 10 for number in range(30)}
    assert set(assign_splits(sizes, (0, 1, 1), are_files=True).values()) == {"validation", "test"}
