"""What a release stored still opens."""

import json
import tomllib
from pathlib import Path

import pytest
from repairforge.files.corpus import Corpus
from repairforge.perturb import load_mix
from repairforge.project.stored_tasks import StoredTasks
from repairforge.repair import corpus_reward
from repairforge.train import Predictor, Query

STORED = Path(__file__).parent.parent / "data"
PROJECT, EXPORT = STORED / "project-corpus-format-1", STORED / "rl-export-format-1"


@pytest.mark.parametrize("name", ["corpus-format-1", "project-corpus-format-1"])
def test_a_stored_corpus_opens_whole(name):
    corpus = Corpus(STORED / name)
    corpus.verify()
    assert sum(1 for _ in corpus.rows()) == corpus.manifest.rows > 0


def test_a_stored_projects_labels_are_true_and_it_can_be_published(cli):
    audited = cli("audit", PROJECT)
    assert audited.status == 0, audited.out + audited.err
    listed = cli("publish", PROJECT, "someone/pantry", "--dry-run")
    assert (listed.status, "MOST_OUNCES" in listed.out, "shelf.h" in listed.out) == (0, True, True)


def test_a_stored_export_pays_the_true_repair_and_not_the_broken_line():
    rows = [json.loads(line) for line in (EXPORT / "train.jsonl").read_text().splitlines()]
    columns = {name: [row[name] for row in rows] for name in rows[0] if name != "prompt"}
    assert {row["language"] for row in rows} == {"c", "cpp"}
    true, unchanged = [], []
    for row in rows:
        line = row["target_line"]
        true.append(f"{line}: {row['target_text']}")
        unchanged.append(f"{line}: {row['broken_code'].splitlines()[line - 1]}")
    assert corpus_reward(completions=true, **columns) == [1] * len(rows)
    assert corpus_reward(completions=unchanged, **columns) == [0] * len(rows)


def test_a_stored_export_is_scored(cli, tmp_path, write_jsonl):
    answers = [
        {"id": row["id"], "completion": f"{row['target_line']}: {row['target_text']}"}
        for row in Corpus(PROJECT).rows()
    ]
    predictions = write_jsonl(tmp_path / "answers.jsonl", answers)
    scored = cli("evaluate", EXPORT / "train.jsonl", "--predictions", predictions, "--workers", 1)
    assert (scored.status, "100.0%" in scored.out) == (0, True), scored.err


def test_a_stored_mix_opens_whole():
    file = STORED / "mix-format-1.toml"
    stored = tomllib.loads(file.read_text(encoding="utf-8"))
    assert {"format_version": 1, **load_mix(file).describe()} == stored


def test_a_stored_model_opens_and_proposes():
    query = Query("int main() {\n  return 0\n}\n", "c", 2, 11, "expected ‘;’ before ‘}’ token")
    assert Predictor.load(STORED / "model-format-1").propose([query], 2)[0]


def test_stored_tasks_check_out_and_pay_their_fixes(cli, tmp_path):
    place = STORED / "tasks-format-1"
    tasks = list(StoredTasks(place).tasks())
    assert len(tasks) == 4
    assert cli("checkout", place, tasks[0].id, "--out", tmp_path / "broken").status == 0
    assert cli("export", place, "--format", "rl", "--out", tmp_path / "rl").status == 0
    rows = [json.loads(line) for line in (tmp_path / "rl/train.jsonl").read_text().splitlines()]
    fixes = {task.id: f"```diff\n{task.fix_patch}```" for task in tasks}
    columns = {name: [row[name] for row in rows] for name in rows[0] if name != "prompt"}
    assert corpus_reward(completions=[fixes[row["id"]] for row in rows], **columns) == [1] * len(
        rows
    )
