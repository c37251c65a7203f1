"""The `agent` and `verl` exports, wherever they are loaded."""

import json
import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor

import pyarrow.parquet as pq
import pytest
from repairforge.environments import BuildRepair, compute_score
from repairforge.judge.patches import projects
from repairforge.pipeline.corpus import export_corpus
from repairforge.pipeline.corpus.export import splits
from repairforge.project import stored_tasks
from repairforge.schemas import RepairforgeError


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """As on another machine: nothing is cached, and no export is near."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    for module in (projects, stored_tasks):
        module._exported_project.cache_clear()
    return tmp_path / "work"


def score(row, answer, **options):
    truth = row["reward_model"]["ground_truth"]
    return compute_score(row["data_source"], answer, truth, row["extra_info"], **options)


def test_a_moved_export_works_and_a_lost_one_says_what_to_do(spool, elsewhere):
    environment = BuildRepair()
    with pytest.raises(RepairforgeError, match="Set REPAIRFORGE_EXPORT"):
        environment.reset(**spool.rows[0])
    shutil.copytree(spool.folder / "agent", elsewhere / "data/moved")
    environment.reset(**spool.rows[0])
    environment.apply_patch(spool.tasks[0].fix_patch)
    assert environment.get_reward() == 1


def test_another_compiler_is_named_at_once(spool):
    row, options = spool.rows[0], {"export": str(spool.folder / "agent")}
    environment = BuildRepair(**options)
    environment.reset(**row | {"compiler": row["compiler"].replace("(", "(Another build of ")})
    for other, wanted in (("gcc (GCC) 4.8.5", "gcc 4"), ("Apple clang version 3.1", "clang 3")):
        with pytest.raises(RepairforgeError, match=f"(?s)another compiler.*Put {wanted} first"):
            environment.reset(**row | {"compiler": other})
        with pytest.raises(RepairforgeError, match="another compiler"):
            compute_score("", row["fix_patch"], json.dumps(row | {"compiler": other}), **options)


def test_verl_scores_tasks_also_in_a_forked_process(spool, elsewhere):
    rows = pq.read_table(spool.folder / "verl/train.parquet").to_pylist()
    assert [row["extra_info"]["id"] for row in rows] == [task.id for task in spool.tasks]
    options = {"export": str(spool.folder / "verl"), "an_option_of_verls": 1}
    answers = [f"<think>Hm.</think>```diff\n{task.fix_patch}```" for task in spool.tasks]
    assert {score(row, one, **options) for row, one in zip(rows, answers, strict=True)} == {1.0}
    assert score(rows[0], "I cannot tell.", **options) == 0.0
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        truth = rows[0]["reward_model"]["ground_truth"]
        assert pool.submit(compute_score, "", answers[0], truth, **options).result(120) == 1.0
    with pytest.raises(RepairforgeError, match="'gsm8k' has others"):
        compute_score("gsm8k", "4", "4", {})


def test_verl_takes_rows_with_the_same_types(spool, small_corpus, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(splits, "_ROWS_IN_GROUP", 4)
    counts = export_corpus(small_corpus, tmp_path, format="verl", max_per_program=1, workers=1)
    table = pq.read_table(tmp_path / "train.parquet")
    assert table.schema == pq.read_schema(spool.folder / "verl/train.parquet")
    assert [one["index"] for one in table["extra_info"].to_pylist()] == [*range(counts["train"])]
    assert counts["train"] > 4
    truth = json.loads((row := table.to_pylist()[-1])["reward_model"]["ground_truth"])
    assert score(row, f"{truth['target_line']}: {truth['target_text']}") == 1.0
    assert score(row, truth["broken_code"]) == 0.0
    refused = cli("export", small_corpus, "--format", "agent", "--out", tmp_path / "agent")
    assert "takes tasks" in refused.err


def test_an_agents_template_cannot_show_the_excerpts(spool, cli, tmp_path):
    (template := tmp_path / "prompt.jinja").write_text("{{ log }}{{ change }}{{ excerpts }}")
    options = ("--format", "agent", "--template", template, "--out", tmp_path / "out")
    assert "a prompt has no 'excerpts'" in cli("export", spool.folder / "tasks", *options).err
