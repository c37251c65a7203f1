"""Teaches a small language model on a corpus with TRL, and scores it on students' real programs.

    python -m benchmarks.language_model ACCEPTED PAIRS OUT

ACCEPTED has correct C programs. PAIRS has real `code` and `fixed`, and is only scored on. The
defaults suit one processor core. A second run goes on from the last finished stage.
"""

import argparse
import gc
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
from datasets import load_dataset
from repairforge.files.json_lines import read_objects, write_rows
from repairforge.judge.verdicts import Judge
from repairforge.llm.client import Message
from repairforge.pipeline.corpus import export_corpus
from repairforge.repair import Figures, assess_repairs, corpus_reward
from repairforge.repair.rows import read_broken_programs
from repairforge.repair.scoring.baseline import delete_lines
from repairforge.repair.scoring.predictions import question_for
from repairforge.repair.scoring.problems import Problem
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from .measure import REPAIRFORGE

_LONGEST_ANSWER, _BATCH = 40, 10
_MOST_SCORED_LINES, _MOST_SCORED_CHARACTERS = 20, 350


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    for name in ("accepted", "pairs", "out"):
        add(name, type=Path)
    add("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    add("--programs", type=int, default=600, help="to make the corpus from")
    add("--max-tokens", type=int, default=224, help="of one training example")
    add("--sft-steps", type=int, default=100, help="of 2 examples")
    add("--grpo-steps", type=int, default=10, help="of 4 answers to one prompt")
    add("--scored", type=int, default=100, help="real programs")
    arguments = parser.parse_args()
    out: Path = arguments.out
    _prepare(arguments)
    stages = (("before", arguments.model), ("sft", out / "sft"), ("grpo", out / "grpo"))
    for stage, model in stages:
        started = time.process_time()
        if stage != "before" and not (model / "model.safetensors").exists():
            (_fine_tune if stage == "sft" else _reinforce)(arguments)
            gc.collect()
        trained = time.process_time() - started
        print(f"{stage}: {_score(str(model), out, stage)}", flush=True)
        scored = time.process_time() - started - trained
        print(f"  processor time: {trained:.0f} s to train, {scored:.0f} s to score", flush=True)


def _prepare(arguments: argparse.Namespace) -> None:
    out: Path = arguments.out
    if (out / "rl-data" / "train.jsonl").exists():
        return
    out.mkdir(parents=True, exist_ok=True)
    # The `students` mix was fitted on pairs with even ids.
    short = [
        row
        for _, row in read_objects(arguments.pairs)
        if row["code"].count("\n") <= _MOST_SCORED_LINES
        and len(row["code"]) <= _MOST_SCORED_CHARACTERS
        and int(row["id"].rpartition("-")[2]) % 2
    ]
    write_rows(out / "real.jsonl", Random(0).sample(short, min(arguments.scored, len(short))))
    accepted = [row for _, row in read_objects(arguments.accepted) if row["code"].count("\n") < 30]
    write_rows(out / "accepted.jsonl", Random(0).sample(accepted, arguments.programs))
    corpus = (out / "accepted.jsonl", "--out", out / "corpus", "--exclude", out / "real.jsonl")
    options = ("--mix", "students", "--variants", "2", "--split", "100/0/0", "--workers", "1")
    subprocess.run([*REPAIRFORGE, "corpus", *corpus, *options], check=True)
    for name, format in (("sft-data", "chat-completion"), ("rl-data", "rl-chat")):
        limit = {"max_tokens": arguments.max_tokens, "tokenizer": arguments.model}
        export_corpus(out / "corpus", out / name, format=format, warn=print, **limit)


def _fine_tune(arguments: argparse.Namespace) -> None:
    settings = SFTConfig(
        **_settings(arguments.out / "sft"),
        max_steps=arguments.sft_steps,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=2,
        learning_rate=2e-4,
        warmup_steps=5,
    )
    data = load_dataset(str(arguments.out / "sft-data"), split="train")
    trainer = SFTTrainer(_trainable(arguments.model), args=settings, train_dataset=data)
    trainer.train()
    trainer.save_model()


def _reinforce(arguments: argparse.Namespace) -> None:
    settings = GRPOConfig(
        **_settings(arguments.out / "grpo"),
        max_steps=arguments.grpo_steps,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=4,
        num_generations=4,
        max_completion_length=_LONGEST_ANSWER,
        temperature=0.7,
        learning_rate=5e-6,
    )
    data = load_dataset(str(arguments.out / "rl-data"), split="train")
    model = _trainable(str(arguments.out / "sft"))
    trainer = GRPOTrainer(model, reward_funcs=corpus_reward, args=settings, train_dataset=data)
    trainer.train()
    trainer.save_model()


def _settings(out: Path) -> dict[str, Any]:
    has_gpu = torch.cuda.is_available()
    quiet = {"report_to": "none", "save_strategy": "no", "logging_steps": 5, "disable_tqdm": True}
    device = {"use_cpu": not has_gpu, "bf16": has_gpu, "gradient_checkpointing": False}
    return {"output_dir": str(out), **quiet, **device}


def _trainable(name: str) -> Any:
    """The embeddings and the lower third of the layers are frozen, to save time and memory."""
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    model.get_input_embeddings().requires_grad_(False)
    model.model.layers[: len(model.model.layers) // 3].requires_grad_(False)
    return model


def _score(model: str, out: Path, stage: str) -> str:
    real, answers = out / "real.jsonl", out / f"{stage}-answers.jsonl"
    if not answers.exists():
        programs = list(read_broken_programs(real))
        with Judge() as judge:
            errors = [delete_lines(judge, one, rounds=0).error for one in programs]
            asked = zip(map(Problem, programs), errors, strict=True)
            questions = [question_for(judge, problem, error, "line") for problem, error in asked]
        replies = _answer(model, questions)
        pairs = zip(programs, replies, strict=True)
        write_rows(answers, ({"id": one.id, "completion": reply} for one, reply in pairs))
    found = assess_repairs(real, predictions=answers)
    figures = Figures.of(found.verdicts)
    rates = ", ".join(f"{name} {rate}" for name, rate in figures._asdict().items() if rate.total)
    return f"{len(found.ids)} programs: {rates}, {found.unreadable} unreadable"


def _answer(name: str, questions: Sequence[list[Message]]) -> list[str]:
    """Greedily, in batches of like length."""
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32, device_map="auto")
    order = sorted(range(len(questions)), key=lambda at: len(questions[at][0]["content"]))
    replies: dict[int, str] = {}
    for batch in (order[at : at + _BATCH] for at in range(0, len(order), _BATCH)):
        given = tokenizer.apply_chat_template(
            [questions[at] for at in batch],
            add_generation_prompt=True,
            padding=True,
            return_tensors="pt",
        ).to(model.device)
        made = model.generate(**given, max_new_tokens=_LONGEST_ANSWER, do_sample=False)
        texts = tokenizer.batch_decode(
            made[:, given["input_ids"].shape[1] :], skip_special_tokens=True
        )
        replies.update(zip(batch, texts, strict=True))
    return [replies[at] for at in range(len(questions))]


if __name__ == "__main__":
    main()
