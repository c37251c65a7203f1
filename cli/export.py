"""Write corpora or tasks for a language model: to fine-tune it, or to reward it."""

import argparse

from .options import add_toolchain, positive, toolchain_from, workers
from .output import progress_bar, say

NAME = "export"
_FORMATS = (
    "prompt-completion",
    "chat",
    "chat-completion",
    "rl",
    "rl-chat",
    "agent",
    "verl",
    "harbor",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpora", nargs="+", metavar="DIR")
    add("--out", required=True, metavar="DIR2", help="gets a file or folder for each split")
    add("--format", choices=_FORMATS,
        help="TRL masks the prompt of chat-completion; rl is for corpus_reward, "
        "agent for BuildRepair, and verl for compute_score")  # fmt: skip
    add("--target", choices=("line", "diff", "program"), default="line",
        help="the answer: the first error's line (the default), or the whole repair")  # fmt: skip
    add("--template", metavar="FILE", help="a Jinja template for the prompt")
    add("--difficulty", action="append", metavar="LEVELS",
        help="keep only rows that are easy, medium or hard, such as medium,hard")  # fmt: skip
    add("--max-per-program", type=positive, metavar="N", help="keep N rows of each program")
    add("--max-tokens", type=positive, metavar="N",
        help="for a prompt with its answer; a longer program is shown in part")  # fmt: skip
    add("--tokenizer", metavar="NAME", help="a model's name or folder (default: a high estimate)")
    add("--image", metavar="NAME",
        help="for harbor: tasks use images NAME and NAME-verifier, which you build")  # fmt: skip
    add("--base-image", metavar="NAME", help="for harbor: the image to start from")
    add("--transcripts", action="append", default=[], metavar="FILE",
        help="write the paid episodes of `evaluate --transcripts`, as chats")  # fmt: skip
    add("--pass-rates", action="append", default=[], metavar="FILE",
        help="keep the tasks that these transcripts or verdicts sometimes solve")  # fmt: skip
    add("--workers", type=workers, help="compilers at once (default: one per core)")
    add_toolchain(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..pipeline.corpus.export.writing import export_corpus

    with progress_bar("row") as advance:
        counts = export_corpus(
            arguments.corpora,
            arguments.out,
            format=arguments.format,
            target=arguments.target,
            template=arguments.template,
            difficulty=",".join(arguments.difficulty) if arguments.difficulty else None,
            max_per_program=arguments.max_per_program,
            max_tokens=arguments.max_tokens,
            tokenizer=arguments.tokenizer,
            image=arguments.image,
            base_image=arguments.base_image,
            transcripts=arguments.transcripts,
            pass_rates=arguments.pass_rates,
            toolchain=toolchain_from(arguments),
            workers=arguments.workers,
            progress=advance,
            warn=say,
        )
    splits = ", ".join(f"{count:,} {split}" for split, count in counts.items())
    print(f"{arguments.out}: {sum(counts.values()):,} rows: {splits}")
    return 0
