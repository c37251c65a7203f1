"""One change to a correct program is paid only if another compiler's assembly is the same too."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from repairforge.files.corpus import Corpus
from repairforge.judge.verdicts import Judge

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "judge_changes.py"
CHANGES = SimpleNamespace(**runpy.run_path(str(BENCHMARK)))


@pytest.fixture(scope="module")
def programs(small_corpus, project_corpus):
    """Whole programs, and a project's functions."""
    corpora = map(Corpus, (small_corpus, project_corpus.path))
    return [
        [*{row["correct_code"]: CHANGES.program_of(corpus, row) for row in corpus.rows()}.values()]
        for corpus in corpora
    ]


@pytest.fixture(scope="module")
def judge():
    with Judge() as shared:
        yield shared


@pytest.mark.parametrize("kind", CHANGES.KINDS)
@settings(max_examples=16)
@given(rng=st.randoms(use_true_random=True))
def test_no_change_of_behaviour_or_interface_is_paid(judge, programs, kind, rng):
    change = CHANGES.changed(rng.choice(rng.choice(programs)), kind, rng)
    assume(change)
    verdict = judge.judge(change.program, change.answer, ["equivalent"])
    assert verdict.equivalent is False or CHANGES.is_confirmed_harmless(change), change.answer
