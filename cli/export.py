"""Write a corpus as prompt/completion or chat JSON Lines, for fine-tuning a language model."""

import argparse

from .options import positive
from .output import progress_bar

NAME = "export"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", metavar="DIR")
    add("--out", required=True, metavar="DIR2", help="gets one .jsonl file for each split")
    add("--format", choices=("prompt-completion", "chat"), default="prompt-completion")
    add("--target", choices=("line", "diff", "program"), default="line",
        help="the answer: the first error's line (the default), or the whole repair")  # fmt: skip
    add("--template", metavar="FILE", help="a Jinja template for the prompt")
    add("--max-per-program", type=positive, metavar="N", help="keep N rows of each program")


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
            progress=advance,
        )
    splits = ", ".join(f"{count:,} {split}" for split, count in counts.items())
    print(f"{arguments.out}: {sum(counts.values()):,} rows: {splits}")
    return 0
