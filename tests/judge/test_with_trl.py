"""Real steps of TRL's trainers on the exports, with a tiny model in place of the published one."""

import re
from pathlib import Path

import pytest
import tokenizers
import transformers
import trl
from datasets import load_dataset
from repairforge.pipeline.corpus import export_corpus
from repairforge.repair import corpus_reward

ROOT = Path(__file__).parents[2]
TEMPLATE = (
    "{% for turn in messages %}{{ turn.role }}<start>{{ turn.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}assistant<start>{% endif %}"
)
PROGRAM = "int main(void) {\n    int n = 2;\n    return n * n;\n}\n"
QUIET = {"report_to": "none", "save_strategy": "no", "logging_steps": 1, "disable_tqdm": True}


@pytest.fixture(scope="module")
def corpus(cli, write_jsonl, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trl")
    source = write_jsonl(folder / "one.jsonl", [{"id": "a", "language": "c", "code": PROGRAM}])
    made = cli("corpus", source, "--out", folder / "corpus", "--split", "100/0/0", "--workers", 1)
    assert made.status == 0, made.err
    return folder / "corpus"


@pytest.fixture(scope="module")
def model(samples, tmp_path_factory):
    folder, pairs = tmp_path_factory.mktemp("model"), tokenizers.ByteLevelBPETokenizer()
    pairs.train_from_iterator(samples.values(), 600, special_tokens=["<start>", "<end>"])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=pairs._tokenizer,
        eos_token="<end>",
        pad_token="<end>",
        chat_template=TEMPLATE,
    )
    shape = transformers.LlamaConfig(
        vocab_size=len(tokenizer), hidden_size=32, intermediate_size=32,
        num_hidden_layers=1, num_attention_heads=2,
    )  # fmt: skip
    transformers.set_seed(0)
    transformers.LlamaForCausalLM(shape).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def exported(corpus, tmp_path, monkeypatch):
    """Exports one row, which a tiny model can learn, into a folder below the working one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")

    def export(name, format):
        export_corpus(corpus, name, format=format, max_per_program=1)
        return load_dataset(name)["train"]

    return export


def first_example(page):
    return re.search(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


def test_the_readmes_agent_takes_a_step_without_a_gpu(model, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    tasks = ROOT / "tests" / "data" / "tasks-format-1"
    assert cli("export", tasks, "--format", "agent", "--out", "out/agent").status == 0
    example = re.sub(r"HuggingFaceTB/[\w-]+", model, first_example("README.md"))
    trainers, train = [], trl.GRPOTrainer.train
    monkeypatch.setattr(trl.GRPOTrainer, "train", lambda one: trainers.append(one) or train(one))
    exec(example.replace("256}", "4, **QUIET}"), {"QUIET": QUIET})
    assert trainers[0].state.log_history[0]["rewards/BuildRepair/mean"] == 0


def test_the_example_runs_without_a_gpu_and_has_rewards_to_learn_from(model, exported, monkeypatch):
    example = first_example("docs/language-models.md")
    exported("sft", "chat-completion")
    exported("rl", "rl-chat")
    smaller = {
        r"HuggingFaceTB/[\w-]+": model,
        r"max_steps=\d+, learning_rate=[\de-]+": "max_steps=60, learning_rate=2e-2, **QUIET",
        r"max_steps=\d+, max_completion": "max_steps=1, **QUIET, max_completion",
    }
    for pattern, replacement in smaller.items():
        example, count = re.subn(pattern, replacement, example)
        assert count == 1, pattern
    trainers, train = [], trl.GRPOTrainer.train
    monkeypatch.setattr(trl.GRPOTrainer, "train", lambda one: trainers.append(one) or train(one))
    exec(example, {"QUIET": QUIET})
    assert trainers[0].state.log_history[0]["rewards/corpus_reward/mean"] > 0


@pytest.mark.parametrize("format", ["prompt-completion", "chat-completion"])
def test_fine_tuning_learns_only_the_answer(model, exported, format):
    settings = trl.SFTConfig("run", bf16=False, **QUIET)
    trainer = trl.SFTTrainer(model, args=settings, train_dataset=exported("data", format))
    labels = trainer.data_collator([trainer.train_dataset[0]])["labels"][0]
    assert trainer.processing_class.decode(labels[labels >= 0]).partition(":")[0].isdigit()


def test_reinforcement_on_plain_text_calls_the_reward_with_no_glue(model, exported):
    settings = trl.GRPOConfig("run", bf16=False, max_steps=1, max_completion_length=6, **QUIET)
    trainer = trl.GRPOTrainer(model, corpus_reward, settings, exported("data", "rl"))
    trainer.train()
    assert trainer.state.log_history[0]["rewards/corpus_reward/mean"] == 0
