"""What was written against a release, or stored by one, still works."""

import json
import re
import runpy
import tomllib
from pathlib import Path

import pytest
from repairforge.files.corpus import Corpus
from repairforge.perturb import load_mix
from repairforge.train import Predictor, Query

HERE = Path(__file__).parent
STORED = HERE.parent / "data"
RELEASED = json.loads((HERE / "0.1.0.json").read_text())
SURFACE = runpy.run_path(str(HERE / "surface.py"))


def assert_takes_every_call(old, new):
    positional = [one for one in old if not one.startswith("*")]
    assert new[: len(positional)] == positional
    by_name = {one.lstrip("*") for one in new}
    assert {one.lstrip("*") for one in old} <= by_name
    assert all("=" in one for one in by_name - {one.lstrip("*") for one in old})


@pytest.mark.parametrize("path", [key for key in RELEASED if "." in key])
def test_a_public_name_takes_what_it_took(path):
    old, new = RELEASED[path], SURFACE["describe"](SURFACE["find"](path))
    if "parameters" in old:
        assert_takes_every_call(old["parameters"], new["parameters"])
    assert new.get("fields") == old.get("fields")  # Users unpack a named tuple.
    for name, parameters in old.get("members", {}).items():
        assert name in new["members"]
        if parameters:
            assert_takes_every_call(parameters, new["members"][name])


@pytest.mark.parametrize("command", [key for key in RELEASED if "." not in key])
def test_a_command_takes_the_flags_that_it_took(command, cli):
    assert cli(command, "--help").status == 0
    old, new = RELEASED[command], SURFACE["flags"](command)
    for name, was in old.items():
        assert new[name]["takes"] == was["takes"], name
        assert not new[name]["choices"] or set(was["choices"] or [None]) <= {*new[name]["choices"]}
    assert {name for name in new if new[name]["required"]} <= {
        name for name in old if old[name]["required"]
    }


def test_the_makefile_keeps_its_targets_and_variables():
    text = (HERE.parent.parent / "Makefile").read_text()
    targets = set(re.findall(r"^(\w+):", text, re.MULTILINE))
    assert targets >= {"corpus", "publish", "pretrain", "test", "lint", "bench", "image"}
    variables = "PYTHON VENV OUT RUN SOURCE REPO IMAGE BASE PROJECT REGION TEMP_LOCATION ENGINE"
    used = set(re.findall(r"\$[($](\w+)", text))
    assert used >= {*variables.split(), "RUNNER", "SCHEDULER", "ARGS", "BEAM"}


def test_a_stored_corpus_opens_whole():
    corpus = Corpus(STORED / "corpus-format-1")
    corpus.verify()
    assert sum(1 for _ in corpus.rows()) == corpus.manifest.rows > 0


def test_a_stored_mix_opens_whole():
    file = STORED / "mix-format-1.toml"
    stored = tomllib.loads(file.read_text(encoding="utf-8"))
    assert {"format_version": 1, **load_mix(file).describe()} == stored


def test_a_stored_model_opens_and_proposes():
    query = Query("int main() {\n  return 0\n}\n", "c", 2, 11, "expected ‘;’ before ‘}’ token")
    assert Predictor.load(STORED / "model-format-1").propose([query], 2)[0]
