import re
import subprocess
import sys
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from repairforge.perturb import Module, deleting, draw_variants, format_mix, load_mix
from repairforge.perturb.mix_file import SHIPPED
from repairforge.perturb.registry import BUILT_IN
from repairforge.schemas import RepairforgeError
from repairforge.syntax import Source

DOCS = (Path(__file__).parents[2] / "docs" / "modules.md").read_text(encoding="utf-8")
OWN_MODULE, OWN_RUN = re.findall(r"```python\n(.*?)```", DOCS, re.DOTALL)[:2]
WEIGHTS = "[weights]\nsyntax = 1\n"


@pytest.fixture
def load(tmp_path):
    def load_text(content, **options):
        path = tmp_path / "My course.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_mix(path, **options)

    return load_text


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_mix_survives_being_written(load, name):
    mix = load_mix(name)
    assert mix.name == name
    assert load(format_mix(mix, ["a comment\nname = 'other'"])) == mix


@pytest.mark.parametrize("name", ["broad", "contest", "llm"])
def test_a_mix_of_every_module_leaves_out_no_mistake(name):
    weights = load_mix(name).describe()["weights"]
    assert set(BUILT_IN) - set(weights) == {"delimiter", "token_dropout"}
    assert all(weight > 0 for actions in weights.values() for weight in actions.values())


def test_the_docs_name_every_module():
    assert [name for name in BUILT_IN if f"| `{name}` |" not in DOCS] == []


def test_the_shortest_file(load):
    assert load("[weights]\nsyntax = 3").describe() == {
        "name": "My-course",
        "weights": {"syntax": {"delete": 1, "insert": 1, "replace": 1}},
        "edits": dict.fromkeys("12345", 1),
    }


def test_a_bom_and_crlf_change_nothing(load):
    assert load("\ufeff" + WEIGHTS.replace("\n", "\r\n")) == load(WEIGHTS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("colour = 1\n" + WEIGHTS, "`colour` is an unknown key"),
        ("[Weights]\nsyntax = 1", "`Weights` is an unknown key. Did you mean `weights`?"),
        ("[weights]\nsintax = 1", "`weights.sintax` is an unknown key. Did you mean `syntax`?"),
        ("[weights]\nsyntax = { swap = 1 }", "`weights.syntax.swap` is an unknown key"),
        ("[weights]\nname_slip.delete = 1", "The actions of name_slip are: replace"),
        ("[weights]\nsyntax = -1", "`weights.syntax` is -1"),
        ("[weights.syntax]\ninsert = -0.5", "`weights.syntax.insert` is -0.5"),
        ("[weights]\nsyntax = nan", "`weights.syntax` is nan"),
        ("[weights]\nsyntax = inf", "`weights.syntax` is inf"),
        ("[weights]\nsyntax = '1'", "`weights.syntax` is not a number"),
        ("[weights]\nsyntax.delete = true", "`weights.syntax.delete` is not a number"),
        ("[weights]\nsyntax = 0\nkeyword.delete = 0", "`weights` are zero (syntax, keyword)"),
        ("[weights]", "`weights` are zero"),
        ("", "`weights` must be a table"),
        (WEIGHTS + "[edits]\n1 = 0", "`edits` are zero"),
        (WEIGHTS + "[edits]\n2 = -1", "`edits.2` is -1"),
        (WEIGHTS + "[edits]\n0 = 1", "`edits.0` is not a number of edits"),
        (WEIGHTS + "[edits]\n51 = 1", "`edits.51` is not a number of edits"),
        (WEIGHTS + "[edits]\nmany = 1", "`edits.many` is not a number of edits"),
        ("name = '/home/me/mix'\n" + WEIGHTS, "`name` must be one word"),
        ("format_version = 2\nnew = 1", "`format_version` is 2"),
        ('format_version = "1"', "Write 1, unquoted"),
        ("[weights\n", "not valid TOML"),
        (WEIGHTS.encode("utf-16"), "not UTF-8"),
        pytest.param("#" * (1 << 21), "over 1 MiB", id="huge"),
    ],
)
def test_a_bad_file_is_named_with_its_key(load, content, message):
    with pytest.raises(RepairforgeError, match=r"My course\.toml") as caught:
        load(content)
    assert message in str(caught.value)


def test_an_unknown_name_lists_the_shipped_mixes():
    with pytest.raises(RepairforgeError, match=r"'studnets'.*paper.*students"):
        load_mix("studnets")


def test_a_file_may_name_a_module_given_from_python(load):
    class Mine(Module):
        name = "mine"
        delete = deleting("NUMBER")

    mix = load("[weights]\nmine = 1", modules=[Mine])
    variants = islice(draw_variants(Source("int n = 1;", "c"), mix, Random(0)), 5)
    assert {one.code for one in variants} == {"int n =;"}


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install_package(entry):
        (tmp_path / "course_mistakes.py").write_text(OWN_MODULE)
        (about := tmp_path / "course-1.dist-info").mkdir()
        (about / "METADATA").write_text("Metadata-Version: 2.1\nName: course\nVersion: 1\n")
        (about / "entry_points.txt").write_text(f"[repairforge.modules]\n{entry}\n")
        monkeypatch.syspath_prepend(tmp_path)

    yield install_package
    sys.modules.pop("course_mistakes", None)


def test_the_module_of_the_docs_works_from_an_entry_point(load, install):
    install("python_header = course_mistakes:PythonHeader")
    mix = load("[weights]\npython_header = 1\n[edits]\n1 = 1")
    variant = next(draw_variants(Source("void f(int n) { if (n) { f(0); } }", "c"), mix, Random(0)))
    assert variant.code == "void f(int n) { if (n): { f(0); } }"
    assert OWN_MODULE.count("\n") <= 15


@pytest.mark.parametrize(
    ("target", "message"),
    [("nowhere:Thing", "cannot be loaded"), ("course_mistakes:PythonHeader", "name = 'other'")],
)
def test_a_broken_entry_point_is_named(load, install, target, message):
    install(f"other = {target}")
    with pytest.raises(RepairforgeError, match=message):
        load("[weights]\nother = 1")


def test_a_module_in_a_script_reaches_worker_processes(tmp_path, c_records, write_jsonl, rows_of):
    write_jsonl(tmp_path / "accepted" / "programs.jsonl", c_records[:6])
    (tmp_path / "run.py").write_text(OWN_MODULE + OWN_RUN)
    subprocess.run([sys.executable, "run.py"], cwd=tmp_path, check=True)
    modules = {edit["module"] for row in rows_of(tmp_path / "corpus") for edit in row["edits"]}
    assert {"python_header", "missing_semicolon"} <= modules
