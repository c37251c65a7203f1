"""What commits share is stored once, and each commit comes back whole."""

import json
from pathlib import Path
from random import Random

import pytest
from repairforge.files.context import pack_context, unpack_context
from repairforge.project.codebase import Codebase, Step
from repairforge.project.stored_project import StoredProject, pack_project
from repairforge.schemas import RepairforgeError


def codebase(files):
    steps = [Step("a.c", "c", ("-Wall",))]
    return Codebase(name="p", files=files, steps=steps, links=[], compilers={"c": "gcc"}, own=[])


def test_every_commit_comes_back_and_shared_lines_are_stored_once():
    rng, commits = Random(0), {}
    lines = [rng.choice(["}", "", f"int v{rng.random()};"]) for _ in range(3000)]
    for number in range(100):
        at = rng.randrange(len(lines))
        lines[at : at + rng.randrange(3)] = rng.choice([[], ["}"], [f"int w{number};\f", ""]])
        other = {"b": "\n" * number} if number % 2 else {"b/c.h": "\n" * number + "x"}
        commits[f"{number:040x}"] = codebase({"a.c": "\n".join(lines), **other})
    archive = pack_project(today := codebase({"a.c": ""}), commits.items())
    assert list(StoredProject(archive, "p").codebases()) == [today, *commits.values()]
    assert len(archive) < 3 * len(commits["0" * 40].pack())


@pytest.mark.parametrize("version", [["../a.c", [[0, 1]]], ["a.c", [[0, 1]] * 300], 7])
def test_a_strangers_archive_names_no_other_path_and_fills_no_memory(version):
    packed = pack_project(codebase({"a.c": ""}), [("c1", codebase({"a.c": "x" * 2**20}))])
    top = Path(unpack_context(packed, "p")[0]).parent
    members = {str(p.relative_to(top)): p.read_bytes() for p in top.rglob("*") if p.is_file()}
    members["plan/versions.json"] = json.dumps([version]).encode()
    project = StoredProject(pack_context(members), "theirs")
    with pytest.raises(RepairforgeError, match="damaged"):
        project.codebase("c1")
    with pytest.raises(RepairforgeError, match="lacks the commit"):
        project.codebase("../plan/versions.json")
