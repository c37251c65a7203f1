"""Write out one task's broken project, which plain `make` then fails to build."""

import argparse
import shlex

NAME = "checkout"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tasks", metavar="DIR")
    parser.add_argument("task", metavar="TASK_ID", help="its id, or the start of it")
    parser.add_argument("--out", metavar="FOLDER", required=True, help="a new or empty folder")


def run(arguments: argparse.Namespace) -> int:
    from ..pipeline.corpus.checkout import checkout_task

    checkout_task(arguments.tasks, arguments.task, arguments.out)
    print(f"To see the error: make -C {shlex.quote(arguments.out)}")
    return 0
