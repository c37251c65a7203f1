import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.perturb import load_mix
from repairforge.pipeline.corpus.calibrate import calibration as calibrate
from repairforge.pipeline.corpus.calibrate.trials import Effort, class_of
from repairforge.pipeline.corpus.calibrate.weights import fit_weights
from repairforge.pipeline.corpus.error_mix import real_error_classes
from repairforge.pipeline.corpus.likeness import coverage, divergence
from repairforge.schemas import RepairforgeError
from scipy.spatial.distance import jensenshannon

START = """[weights]
missing_semicolon.delete = 1
dropped_declaration = 1
unclosed_string.replace = 8
stream_direction = 3
[edits]
1 = 1
2 = 1
"""


def records(statement, count):
    codes = (f"int main() {{ int n{i}; {statement} }}" for i in range(count))
    return [{"language": "c", "code": code} for code in codes]


@pytest.fixture
def run(tmp_path, cli, write_jsonl, monkeypatch):
    monkeypatch.setitem(calibrate._EFFORTS, "c", Effort(programs=8, draws=24, variants=25))
    (tmp_path / "start.toml").write_text(START)

    def run_on(broken, *options):
        source = write_jsonl(tmp_path / "broken.jsonl", broken)
        files = ("--out", tmp_path / "course.toml", "--start", tmp_path / "start.toml")
        return cli("calibrate", source, *files, *options)

    return run_on


def test_the_mix_moves_to_the_users_errors(run, tmp_path):
    rare = records("goto nowhere;", 6) + records("", 3) + records("x++;", 2)
    done = run(records("return 0", 450) + records("x++;", 150) + rare)
    assert done.status == 0, done.err
    mix = load_mix(tmp_path / "course.toml").describe()
    weights = {name: sum(actions.values()) for name, actions in mix["weights"].items()}
    assert mix["name"] == "course"
    assert weights["missing_semicolon"] > 2 * weights["dropped_declaration"]
    assert weights["dropped_declaration"] > weights["unclosed_string"] > 0
    assert weights["stream_direction"] == 3
    lines = [line.split() for line in done.out.splitlines()]
    before, after = (
        [float(one[1]) for one in lines if one[0] == key] for key in ("before", "after")
    )
    assert after[0] < 0.1 < 0.3 < min(before)
    assert "fitted to 485 " in done.out
    assert "the 121 held back" in done.out
    assert "3 compiles" in done.out
    assert "2 duplicate" in done.out
    assert "6  label _ used but not defined" in done.out
    assert "too small" not in done.err
    assert str(tmp_path) not in (tmp_path / "course.toml").read_text()


def test_a_small_sample_gets_a_warning_and_order_changes_nothing(
    run, tmp_path, write_jsonl, c_records
):
    correct = ("--correct", write_jsonl(tmp_path / "correct.jsonl", c_records[:3]))
    broken = records("return 0", 12) + records("x++;", 8)
    done = run(broken, *correct)
    first = (tmp_path / "course.toml").read_text()
    assert "20 programs is too small" in done.err
    assert "on 3 correct ones" in done.out
    assert "--overwrite" in run(broken, *correct).err
    assert run(broken[::-1], *correct, "--overwrite").out == done.out
    assert (tmp_path / "course.toml").read_text() == first


@pytest.mark.parametrize(
    ("broken", "message"),
    [(records("", 9), "9 compiles"), (records("x++;", 2), "too small: 2 distinct")],
)
def test_too_few_errors_write_nothing(run, tmp_path, broken, message):
    done = run(broken)
    assert (done.status, (tmp_path / "course.toml").exists()) == (1, False)
    assert message in done.err


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("broken.jsonl", "is an input"),
        ("start.toml", "is an input"),
        ("correct.c", "is an input"),
        ("notes.toml", "not as this command wrote it"),
    ],
)
def test_overwrite_replaces_no_input_and_no_file_of_the_users(run, tmp_path, name, message):
    (tmp_path / "correct.c").write_text("int main() { int n; n = 0; return n; }\n")
    (tmp_path / "notes.toml").write_text("mine = true\n")
    broken, correct = records("x++;", 9), ("--correct", tmp_path / "correct.c")
    assert run(broken, *correct).status == 0
    before = (tmp_path / name).read_bytes()
    done = run(broken, *correct, "--out", tmp_path / name, "--overwrite")
    assert (done.status, (tmp_path / name).read_bytes()) == (1, before)
    assert message in done.err


def test_a_mix_that_the_user_has_edited_is_kept(run, tmp_path):
    assert run(records("x++;", 9)).status == 0
    edited = (tmp_path / "course.toml").read_text() + "# Tuned by us.\n"
    (tmp_path / "course.toml").write_text(edited)
    assert run(records("x++;", 9), "--overwrite").status == 1
    assert (tmp_path / "course.toml").read_text() == edited


def test_correct_programs_must_compile(run, tmp_path):
    done = run(records("x++;", 9), "--correct", tmp_path / "broken.jsonl")
    assert "No correct c program" in done.err


def test_an_undeclared_call_counts_only_where_it_is_the_one_error(compiler):
    unit = compiler.toolchain.unit("", "c", strict_calls=True)
    assert class_of(unit.with_text("void f() { g(); }"), compiler).startswith("implicit")
    assert class_of(unit.with_text("void f() { g(); x++; }"), compiler) == "_ undeclared"


def test_the_fit_finds_known_weights():
    yields = [{"a": 1.0}, {"a": 0.25, "b": 0.25}, {"c": 1.0}]
    weights = fit_weights(yields, [1, 1, 1], {"a": 4, "b": 2, "c": 1}, pull=1e-6)
    assert weights == pytest.approx([6 / 11, 24 / 11, 3 / 11], rel=0.01)


def test_the_start_decides_between_actions_with_the_same_errors():
    first, second, _ = fit_weights([{"a": 1}, {"a": 1}, {"b": 1}], [1, 3, 9], {"a": 1}, pull=0.05)
    assert second / first == pytest.approx(3, rel=0.01)


COUNTS = st.lists(st.integers(0, 99), min_size=4, max_size=4).filter(any)


@given(COUNTS, COUNTS)
def test_divergence_is_jensen_shannon_in_bits(a, b):
    expected = jensenshannon(a, b, base=2) ** 2
    found = divergence(*(dict(zip("wxyz", one, strict=True)) for one in (a, b)))
    assert found == pytest.approx(0 if math.isnan(expected) else expected, abs=1e-9)


def test_coverage_is_of_the_second_set():
    assert coverage(Counter(a=1, b=0), Counter(a=3, b=1)) == 0.75


def test_real_error_classes(tmp_path, write_jsonl):
    source = write_jsonl(tmp_path / "a.jsonl", records("x++;", 2) + records("g();", 1))
    expected = {"_ undeclared": 2, "implicit declaration of function _": 1}
    assert real_error_classes([source]) == expected
    with pytest.raises(RepairforgeError, match="No program gave a compiler error"):
        real_error_classes([write_jsonl(tmp_path / "b.jsonl", records("", 2))])
