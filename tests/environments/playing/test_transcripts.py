"""`export` takes the transcripts of a run: as chats to fine-tune on, and as pass rates."""

import json
from pathlib import Path

import pytest
import tokenizers
import transformers
import trl
from datasets import load_dataset
from repairforge.environments import BuildRepair
from repairforge.llm.tools import tool_schemas
from repairforge.project.stored_tasks import StoredTasks

QUIET = {"report_to": "none", "save_strategy": "no", "disable_tqdm": True, "use_cpu": True}


def mend(task, _):
    return [("apply_patch", {"patch": task.fix_patch})]


@pytest.fixture
def export(cli, played_set, tmp_path):
    def run(*options):
        result = cli("export", played_set, "--out", tmp_path / "out", *options)
        files = (tmp_path / "out").glob("*.jsonl") if result.status == 0 else ()
        rows = {one.stem: list(map(json.loads, one.read_text().splitlines())) for one in files}
        return rows, result.out + result.err

    return run


def test_the_schemas_are_those_that_trl_shows():
    environment, schemas = BuildRepair(), tool_schemas(BuildRepair)
    names = sorted(("list_files", "read_file", "search", "edit_file", "apply_patch", "build"))
    shown = [transformers.utils.get_json_schema(getattr(environment, name)) for name in names]
    assert json.dumps(schemas) == json.dumps(shown)


def test_paid_chats_go_to_their_tasks_splits_without_their_slips(agent, play, export, played_set):
    def first(task, body):
        searching = ("search", {"pattern": f"main{'.' * (body['seed'] == 1)}"})
        return [("bash", {}), searching]

    server = agent(
        first,
        [("read_file", {"file": "a"})],
        {"content": "I think", "finish_reason": "length"},
        lambda task, body: mend(task, body) if body["seed"] < 3 else "I give up.",
        {"content": "Done.", "reasoning": "It builds.", "reasoning_details": []},
    )
    runs = [play(server, "--samples", 4, "--split", one, out=one) for one in ("train", "test")]
    rows, said = export(*(word for run in runs for word in ("--transcripts", run.file)))
    assert f"{sum(map(len, rows.values()))} rows" in said
    assert rows.keys() == {"train", "test"}
    for split, own in rows.items():
        ids = [task.id for task in StoredTasks(played_set).tasks(split)]
        assert [row["id"] for row in own] == [name for name in ids for _ in range(2)]
    messages = rows["test"][0]["messages"]
    assert [one["role"] for one in messages] == ["user", *["assistant", "tool"] * 2, "assistant"]
    function = {"name": "search", "arguments": {"pattern": "main"}}
    assert messages[1]["tool_calls"] == [{"type": "function", "function": function}]
    assert messages[-1] == {
        "role": "assistant",
        "content": "Done.",
        "reasoning_content": "It builds.",
    }
    assert "do not fit in 500" in export("--transcripts", runs[0].file, "--max-tokens", 500)[1]


def test_a_patch_in_the_text_becomes_a_call(agent, play, export, tasks):
    played = play(agent(lambda task, _: f"Try:\n```diff\n{task.fix_patch}```"))
    rows, _ = export("--transcripts", played.file, "--format", "chat-completion")
    [[call]] = [one["tool_calls"] for one in rows["test"][0]["completion"]]
    assert call["function"] == {"name": "apply_patch", "arguments": {"patch": tasks[0].fix_patch}}


def test_datasets_loads_splits_whose_chats_differ(agent, play, export, tmp_path, monkeypatch):
    plain = play(agent(lambda task, _: task.fix_patch), "--no-tools", "--split", "train", out="a")
    played = play(agent([("search", {"pattern": "2024-01-01"})], mend, "Done."), out="b")
    rows, _ = export("--transcripts", plain.file, "--transcripts", played.file)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "datasets")
    assert {name: list(one) for name, one in load_dataset(str(tmp_path / "out")).items()} == rows


def test_trl_learns_only_the_models_turns(agent, play, export, tmp_path, monkeypatch):
    server = agent([("read_file", {"path": "Makefile", "end_line": 2})], mend)
    played = play(server, "--max-turns", 2)
    rows, _ = export("--transcripts", played.file)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "datasets")
    loaded = load_dataset(str(tmp_path / "out"))["test"]
    pairs = tokenizers.ByteLevelBPETokenizer()
    pairs.train_from_iterator([played.file.read_text()], 2000, special_tokens=["<|im_end|>"])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=pairs._tokenizer,
        eos_token="<|im_end|>",
        chat_template=(Path(trl.__file__).parent / "chat_templates/qwen2_5.jinja").read_text(),
    )
    shape = transformers.LlamaConfig(
        vocab_size=len(tokenizer), hidden_size=8, intermediate_size=8,
        num_hidden_layers=1, num_attention_heads=1,
    )  # fmt: skip
    settings = {"assistant_only_loss": True, "max_length": None, "bf16": False}
    settings |= {"max_steps": 1, "per_device_train_batch_size": 1}
    trainer = trl.SFTTrainer(
        transformers.LlamaForCausalLM(shape),
        trl.SFTConfig(str(tmp_path / "run"), **settings, **QUIET),
        train_dataset=loaded,
        processing_class=tokenizer,
    )
    assert trainer.train().training_loss > 0
    batch = trainer.data_collator([trainer.train_dataset[0]])
    row, labels = rows["test"][0], batch["labels"][0]
    assert tokenizer.decode(batch["input_ids"][0]) == tokenizer.apply_chat_template(
        row["messages"], tools=tool_schemas(BuildRepair), tokenize=False
    )
    learned = tokenizer.decode(labels[labels >= 0])
    assert '{"name": "read_file", "arguments": {"path": "Makefile", "end_line": 2}}' in learned
    assert "tool_response" not in learned


def test_pass_rates_keep_what_is_sometimes_solved(export, played_set, write_jsonl, tmp_path):
    ids = [task.id for task in StoredTasks(played_set).tasks()]
    outcomes = [(True, False), (True, True), (False, False), (True, None), (None, None)]
    files = [
        write_jsonl(
            tmp_path / f"{run}.jsonl",
            [
                {"id": name, "equivalent": own[run]}
                for name, own in zip(ids, outcomes, strict=False)
            ],
        )
        for run in range(2)
    ]
    rows, said = export("--format", "agent", "--pass-rates", files[0], "--pass-rates", files[1])
    assert [row["id"] for own in rows.values() for row in own] == ids[:1]
    for count, what in ((2, "the model always"), (1, "the model never"), (2, "have no attempt")):
        assert f"{count} tasks that {what}" in said
    assert "--samples 8" in export("--pass-rates", files[0])[1]


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ({"id": "a", "completion": "b"}, (), ":1 needs an `id`"),
        ({"id": "a", "equivalent": "false"}, (), ":1 needs an `id`"),
        ({"id": "a", "equivalent": True}, (), ":1 is not a transcript"),
        ({"format_version": 2}, (), "format_version 2"),
        ({}, ("--format", "agent"), "chat or chat-completion"),
    ],
)
def test_another_file_is_refused(export, write_jsonl, tmp_path, row, options, message):
    file = write_jsonl(tmp_path / "in.jsonl", [row])
    assert message in export("--transcripts", file, *options)[1]
