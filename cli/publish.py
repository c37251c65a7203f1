"""Verify a corpus and upload it to the Hugging Face Hub, as a private data set unless --public."""

import argparse

from .output import progress_bar, say, size_of

NAME = "publish"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="DIR")
    parser.add_argument("repo_id", metavar="REPO_ID", help="OWNER/NAME")
    parser.add_argument("--public", action="store_true", help="let anyone read it")
    parser.add_argument("--dry-run", action="store_true", help="verify, and list the files")


def run(arguments: argparse.Namespace) -> int:
    from ..pipeline.corpus.publish.upload import publish_corpus

    with progress_bar("shard") as advance:
        result = publish_corpus(
            arguments.corpus,
            arguments.repo_id,
            public=arguments.public,
            dry_run=arguments.dry_run,
            progress=advance,
        )
    visibility = "public" if arguments.public else "private"
    whole = f"{len(result.files):,} files, {size_of(sum(result.files.values()))}"
    if result.url is None:
        for name, size in result.files.items():
            print(f"{size_of(size):>8}  {name}")
        print(
            f"Dry run: {whole} would go to the {visibility} data set {arguments.repo_id}, "
            "in place of any shards that it has. Nothing was sent."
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
