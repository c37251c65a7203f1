import json
import shutil
import subprocess
import sys
from itertools import islice

import pyarrow.parquet as pq
import pytest
from repairforge.files.corpus import Corpus
from repairforge.files.folder import Folder
from repairforge.repair import single_step_accuracy
from repairforge.train import RunOptions, pretrain
from repairforge.train.data.stream import encode_rows
from repairforge.train.description import read_codec


def test_debug_learns_fifty_rows_by_heart(corpus_of, rows, tmp_path):
    def can_be_written(row):
        return all(word in row["broken_code"] for word in row["target_text"].split())

    corpus = corpus_of(list(islice(filter(can_be_written, rows), 50)))
    pretrain([corpus], tmp_path / "run", "debug")
    found = single_step_accuracy(corpus, model=tmp_path / "run", split="train")
    assert (found.localise, found.repair) == ((50, 50), (50, 50))


def test_an_interrupted_run_resumes_to_the_same_weights(small_corpus, tmp_path):
    def interrupt(step, steps, note):
        if step == 10:
            raise KeyboardInterrupt

    def train(name, **options):
        options = RunOptions(save_every=7, validation_rows=8, **options)
        changes = {"steps": 18, "batch_size": 4, "dropout": 0.2, "hide_names": 0.2}
        metrics = pretrain([small_corpus], tmp_path / name, "debug", options, **changes)
        return metrics["train/loss"], (tmp_path / name / "model.safetensors").read_bytes()

    with pytest.raises(KeyboardInterrupt):
        train("broken", progress=interrupt)
    said = []
    assert train("broken", notify=said.append) == train("whole")
    assert "Resuming after step 7." in said


def test_tensorboard_reads_the_log(short_run):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    log = EventAccumulator(str(short_run / "events")).Reload()
    metrics = json.loads((short_run / "metrics.json").read_text())
    for name in ("train/loss", "validation/localise", "validation/repair"):
        assert [(one.step, one.value) for one in log.Scalars(name)] == [
            (4, pytest.approx(metrics[name]))
        ]


def test_two_processes_share_a_run(small_corpus, tmp_path):
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launch += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    command = ["-m", "repairforge.cli", "pretrain", small_corpus, "--out", tmp_path, "--device=cpu"]
    command += ["--preset=debug", "--steps=16", "--batch-size=2"]
    done = subprocess.run([*launch, *command], capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("16 steps") == 1
    # The last report covers six steps of both processes.
    assert json.loads((tmp_path / "metrics.json").read_text())["train/examples"] > 6 * 2 * 1.5


def test_finetune_takes_real_pairs(cli, short_run, write_jsonl, tmp_path):
    fixed = "int main() {{\n  int a = {};\n  return a;\n}}\n".format
    pairs = [{"code": fixed(n).replace(";", ""), "fixed": fixed(n)} for n in range(8)]
    pairs += [{"code": fixed(9), "fixed": "int oops = ;"}, {"code": "int main( {}"}]
    file = write_jsonl(tmp_path / "pairs.jsonl", [pair | {"language": "c"} for pair in pairs])
    done = cli("finetune", short_run, file, "--out", tmp_path / "run", "--steps", 2)
    assert done.status == 0, done.err
    for fate in ("8 kept", "1 fix_does_not_compile", "1 no_fix"):
        assert fate in done.err
    old, new = (
        json.loads((run / "config.json").read_text()) for run in (short_run, tmp_path / "run")
    )
    assert new["vocabulary"] == old["vocabulary"]
    assert new["run"]["parent"]


def test_training_and_environments_are_imported_without_beam():
    script = "import sys; sys.modules['apache_beam'] = None; import repairforge.train.runs, "
    subprocess.run([sys.executable, "-c", f"{script}repairforge.environments"], check=True)


def test_a_run_is_not_replaced_unasked(cli, short_run, small_corpus, tmp_path):
    run = shutil.copytree(short_run, tmp_path / "run")
    command = ("pretrain", small_corpus, "--out", run, "--preset", "debug", "--steps")
    assert cli(*command, 4).status == 0
    assert "other settings: steps" in cli(*command, 2).err
    assert (run / "model.safetensors").read_bytes() == (
        short_run / "model.safetensors"
    ).read_bytes()
    assert "2 steps" in cli(*command, 2, "--overwrite").out


@pytest.mark.parametrize("has_record", [True, False])
def test_overwriting_a_run_spares_the_users_files(
    cli, short_run, small_corpus, tmp_path, has_record
):
    run = shutil.copytree(short_run, tmp_path / "run")
    if not has_record:
        (run / ".written.json").unlink()
    [old_log] = (run / "events").iterdir()
    (run / "events" / "notes.txt").write_text("mine")
    command = ("pretrain", small_corpus, "--out", run, "--preset=debug", "--steps=1", "--overwrite")
    assert cli(*command).status == 0
    assert ((run / "events" / "notes.txt").read_text(), old_log.exists()) == ("mine", False)
    (run / "metrics.json").write_text("mine")
    assert "metrics.json exists, and is not as this command wrote it" in cli(*command).err
    assert ((run / "metrics.json").read_text(), (run / "encoder.onnx").exists()) == ("mine", True)


def test_finetune_never_replaces_the_model_that_it_starts_from(
    cli, short_run, small_corpus, tmp_path
):
    run = shutil.copytree(short_run, tmp_path / "run")
    (tmp_path / "link").symlink_to(run)
    done = cli(
        "finetune", run, small_corpus, "--out", tmp_path / "link", "--overwrite", "--steps=1"
    )
    assert "is an input of this command" in done.err


def test_localise_stands_beside_the_compilers_line(cli, short_run, small_corpus):
    codec = read_codec(Folder.at(short_run))
    held_out = Corpus(small_corpus).shards("validation")
    rows = [
        row for shard in held_out for row in pq.read_table(small_corpus / shard.path).to_pylist()
    ]
    named = [row["error_line"] == row["target_line"] for row in rows if encode_rows(codec, [row])]
    done = cli("pretrain", small_corpus, "--out", short_run, "--preset=debug", "--steps=4")
    assert f"(the compiler's line alone: {sum(named) / len(named):.1%})" in done.out


def test_a_script_with_no_main_guard_can_have_loader_workers(small_corpus, tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import multiprocessing\n"
        "from repairforge.train import RunOptions, pretrain\n"
        "multiprocessing.set_start_method('forkserver', force=True)  # As in Python 3.14.\n"
        f"pretrain([{str(small_corpus)!r}], 'run', 'debug', RunOptions(workers=1), steps=1)\n"
    )
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, timeout=240)
    assert done.returncode == 0, done.stderr
