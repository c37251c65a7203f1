"""Write a corpus as JSON Lines for a language model: to fine-tune it, or to reward it."""

import argparse

from .options import positive
from .output import progress_bar, say

NAME = "export"
_FORMATS = ("prompt-completion", "chat", "chat-completion", "rl", "rl-chat")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", metavar="DIR")
    add("--out", required=True, metavar="DIR2", help="gets one .jsonl file for each split")
    add("--format", choices=_FORMATS, default="prompt-completion",
        help="TRL masks the prompt of chat-completion; rl rows are for corpus_reward")  # fmt: skip
    add("--target", choices=("line", "diff", "program"), default="line",
        help="the answer: the first error's line (the default), or the whole repair")  # fmt: skip
    add("--template", metavar="FILE", help="a Jinja template for the prompt")
    add("--max-per-program", type=positive, metavar="N", help="keep N rows of each program")
    add("--max-tokens", type=positive, metavar="N",
        help="for a prompt with its answer; a longer program is shown in part")  # fmt: skip
    add("--tokenizer", metavar="NAME", help="a model's name or folder (default: a high estimate)")


def run(arguments: argparse.Namespace) -> int:
    from ..pipeline.corpus.export.writing import export_corpus

    with progress_bar("row") as advance:
        counts = export_corpus(
            arguments.corpus,
            arguments.out,
            format=arguments.format,
            target=arguments.target,
            template=arguments.template,
            max_per_program=arguments.max_per_program,
            max_tokens=arguments.max_tokens,
            tokenizer=arguments.tokenizer,
            progress=advance,
            warn=say,
        )
    splits = ", ".join(f"{count:,} {split}" for split, count in counts.items())
    print(f"{arguments.out}: {sum(counts.values()):,} rows: {splits}")
    return 0
