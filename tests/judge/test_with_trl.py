"""Real steps of TRL's trainers on the exports, with a tiny random model. They need `.[llm]`."""

import pytest
from datasets import load_dataset
from repairforge.pipeline.corpus import export_corpus
from repairforge.repair import corpus_reward

trl = pytest.importorskip("trl")
transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")

TEMPLATE = (
    "{% for turn in messages %}{{ turn.role }}<start>{{ turn.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}assistant<start>{% endif %}"
)


@pytest.fixture(scope="module")
def tokenizer(samples):
    pairs = tokenizers.ByteLevelBPETokenizer()
    pairs.train_from_iterator(samples.values(), 600, special_tokens=["<start>", "<end>"])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=pairs._tokenizer,
        eos_token="<end>",
        pad_token="<end>",
        chat_template=TEMPLATE,
    )


@pytest.fixture
def prepare(small_corpus, tokenizer, tmp_path):
    def arguments(format, config, **more):
        export_corpus(small_corpus, tmp_path / "data", format=format, max_per_program=1)
        data = load_dataset(str(tmp_path / "data"), split="train", cache_dir=tmp_path / "cache")
        shape = transformers.LlamaConfig(
            vocab_size=len(tokenizer), hidden_size=16, intermediate_size=16,
            num_hidden_layers=1, num_attention_heads=2,
        )  # fmt: skip
        settings = config(
            output_dir=str(tmp_path / "run"), max_steps=2, per_device_train_batch_size=2,
            use_cpu=True, bf16=False, report_to="none", save_strategy="no", logging_steps=1, **more,
        )  # fmt: skip
        model = transformers.LlamaForCausalLM(shape)
        return {
            "model": model,
            "args": settings,
            "train_dataset": data,
            "processing_class": tokenizer,
        }

    return arguments


@pytest.mark.parametrize("format", ["prompt-completion", "chat-completion"])
def test_fine_tuning_learns_only_the_answer(prepare, format, tokenizer):
    trainer = trl.SFTTrainer(**prepare(format, trl.SFTConfig))
    labels = trainer.data_collator([trainer.train_dataset[0]])["labels"][0]
    learned = tokenizer.decode(labels[labels >= 0])
    assert learned.partition(":")[0].isdigit()
    assert trainer.train().training_loss > 0


@pytest.mark.parametrize("format", ["rl", "rl-chat"])
def test_reinforcement_calls_the_reward_with_no_glue(prepare, format):
    arguments = prepare(format, trl.GRPOConfig, num_generations=2, max_completion_length=6)
    trainer = trl.GRPOTrainer(reward_funcs=corpus_reward, **arguments)
    trainer.train()
    assert [step["rewards/corpus_reward/mean"] for step in trainer.state.log_history[:2]] == [0, 0]
