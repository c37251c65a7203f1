"""Real steps of `GRPOTrainer`, with a tiny model that has each tool call as one token."""

import json

import tokenizers
import transformers
import trl
from datasets import Dataset
from repairforge.environments import BuildRepair
from repairforge.environments.build_repair import TOOLS
from trl.chat_template_utils import qwen2_5_chat_template

QUIET = {"report_to": "none", "save_strategy": "no", "logging_steps": 1, "disable_tqdm": True}


def call(name, **arguments):
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>"


def test_a_models_calls_reach_the_tools_and_their_reward_trains_it(spool, tmp_path, monkeypatch):
    monkeypatch.chdir(spool.folder)
    row, pairs = spool.rows[0], tokenizers.ByteLevelBPETokenizer()
    calls = [call("apply_patch", patch=row["fix_patch"]), call("build"), call("search", pattern=7)]
    texts = [row["prompt"][0]["content"], *(getattr(BuildRepair, name).__doc__ for name in TOOLS)]
    pairs.train_from_iterator(texts, 1000, 1, special_tokens=["<|im_start|>", "<|im_end|>"])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=pairs._tokenizer,
        eos_token="<|im_end|>",
        pad_token="<|im_end|>",
        chat_template=qwen2_5_chat_template,
    )
    tokenizer.add_tokens(calls)
    shape = transformers.LlamaConfig(
        vocab_size=len(tokenizer), hidden_size=8, intermediate_size=8, num_hidden_layers=1,
        num_attention_heads=1, max_position_embeddings=8192,
    )  # fmt: skip
    transformers.set_seed(0)
    model = transformers.LlamaForCausalLM(shape)
    # It can say only one of the calls, and then end its turn.
    ids, end = tokenizer.convert_tokens_to_ids(calls), tokenizer.eos_token_id
    bias = [*([[one], 50.0] for one in ids), *([[one, end], 100.0] for one in ids)]
    settings = trl.GRPOConfig(
        tmp_path, bf16=False, max_steps=2, max_completion_length=2000, gradient_checkpointing=False,
        max_tool_calling_iterations=1, generation_kwargs={"sequence_bias": bias}, **QUIET,
    )  # fmt: skip
    trainer = trl.GRPOTrainer(
        model,
        args=settings,
        train_dataset=Dataset.from_list([row]),
        processing_class=tokenizer,
        environment_factory=BuildRepair,
    )
    assert sorted(tool.__name__ for tool in trainer.tools) == sorted(TOOLS)
    trainer.train()
    steps = trainer.state.log_history[:2]
    assert [
        (one["tools/call_frequency"] >= 1, one["tools/failure_frequency"]) for one in steps
    ] == [(True, 0)] * 2
    assert any(0 < one["rewards/BuildRepair/mean"] < 1 and one["grad_norm"] > 0 for one in steps)
