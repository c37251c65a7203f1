"""Verify a corpus and upload it to the Hugging Face Hub, as a private data set unless --public."""

import argparse
import textwrap
from typing import TYPE_CHECKING

from ..schemas import printable
from .output import progress_bar, say, size_of

if TYPE_CHECKING:
    from ..pipeline.corpus.publish.upload import Publication

NAME = "publish"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="DIR")
    parser.add_argument("repo_id", metavar="REPO_ID", help="OWNER/NAME")
    parser.add_argument("--public", action="store_true", help="let anyone read it")
    parser.add_argument("--dry-run", action="store_true", help="check and list; send nothing")
    parser.add_argument("--not-secret", action="append", default=[], metavar="PLACE",
        help="a place whose suspect values are harmless; * matches anything")  # fmt: skip


def run(arguments: argparse.Namespace) -> int:
    from ..pipeline.corpus.publish.upload import publish_corpus

    with progress_bar("shard") as advance:
        result = publish_corpus(
            arguments.corpus,
            arguments.repo_id,
            public=arguments.public,
            dry_run=arguments.dry_run,
            progress=advance,
            not_secret=arguments.not_secret,
            announce=_list,
        )
    visibility = "public" if arguments.public else "private"
    whole = f"{len(result.files):,} files, {size_of(sum(result.files.values()))}"
    if result.url is None:
        print(
            f"Dry run: {whole} would go to the {visibility} data set {arguments.repo_id}, "
            "in place of any corpus that was published there. Nothing was sent."
        )
    else:
        print(f"{result.url} ({visibility}): {whole}")
        print(
            f"  {len(result.uploaded):,} uploaded, {len(result.removed):,} stale removed, "
            f"commits made: {result.commits}"
        )
    if result.unlicensed_programs:
        say(
            f"{result.unlicensed_programs:,} programs state no licence. "
            "Check their sources' terms before you share them."
        )
    return 0


def _list(planned: "Publication") -> None:
    lines = []
    for name, size in planned.files.items():
        lines.append(f"{size_of(size):>8}  {name}")
        packed = planned.packed.get(name, {})
        lines += (f"{size_of(size):>8}    {inner}" for inner, size in packed.items())
    macros = f"Macros, sent with their values: {', '.join(planned.macros) or 'none'}"
    lines += textwrap.wrap(macros, 100, subsequent_indent="  ", break_long_words=False)
    print(printable("\n".join(lines)), flush=True)
