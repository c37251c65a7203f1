"""Writes a corpus as the JSON Lines that libraries for fine-tuning language models take."""

import json
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ....files.corpus import Corpus
from ....files.folder import Folder
from ....schemas import SPLITS, RepairforgeError, content_hash
from .formats import FORMATS, PROMPT_COLUMNS, TARGETS, Row, load_template, prompt_of

# Hidden, so that `datasets` does not take it for data.
_MARK, _FORMAT_VERSION = ".repairforge-export", 1
_COLUMNS = ("id", "correct_code", "target_line", "target_text", *PROMPT_COLUMNS)
_ROWS_PER_REPORT = 1000


def export_corpus(
    place: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    format: str = "prompt-completion",
    target: str = "line",
    template: str | os.PathLike[str] | None = None,
    max_per_program: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, int]:
    """Write `out/SPLIT.jsonl` for each split that has rows, and return their counts.

    `template` is a Jinja file for the prompt. An earlier export in `out` is replaced.
    """
    _check_choices(format, target, max_per_program)
    prompt = load_template(Path(template) if template else None)
    corpus, folder, counts = Corpus(place), _destination(out), Counter[str]()
    with tempfile.TemporaryDirectory(
        prefix=".repairforge-", dir=folder.url if folder.is_local else None
    ) as staging:
        for split in filter(corpus.shards, SPLITS):
            rows = _reporting(corpus, split, progress)
            with open(Path(staging, split), "w", encoding="utf-8") as file:
                for row in _capped(rows, max_per_program) if max_per_program else rows:
                    example = FORMATS[format](prompt_of(row, target, prompt), TARGETS[target](row))
                    file.write(json.dumps({"id": row["id"]} | example) + "\n")
                    counts[split] += 1
        settings = {"format": format, "target": target, "max_per_program": max_per_program}
        folder.write_json(_MARK, {"format_version": _FORMAT_VERSION, **settings, "rows": counts})
        _install(Path(staging), folder, counts)
    return dict(counts)


def _check_choices(format: str, target: str, max_per_program: int | None) -> None:
    for option, given, choices in (("format", format, FORMATS), ("target", target, TARGETS)):
        if given not in choices:
            raise RepairforgeError(f"--{option} is one of: {', '.join(choices)}.")
    if max_per_program is not None and max_per_program < 1:
        raise RepairforgeError("--max-per-program must be at least 1.")


def _destination(out: str | os.PathLike[str]) -> Folder:
    folder = Folder.at(out)
    if folder.url.startswith("hf://"):
        raise RepairforgeError("Export to a disk or a bucket, then upload it with `hf upload`.")
    for split in () if folder.exists(_MARK) else SPLITS:
        if folder.exists(f"{split}.jsonl"):
            raise RepairforgeError(
                f"{folder}/{split}.jsonl is not from an earlier export. Choose another --out."
            )
    if folder.is_local:
        os.makedirs(folder.url, exist_ok=True)
    return folder


def _reporting(corpus: Corpus, split: str, progress: Callable[[int, int], None]) -> Iterator[Row]:
    earlier = SPLITS[: SPLITS.index(split)]
    done = sum(shard.rows for shard in corpus.shards() if shard.split in earlier)
    for row in corpus.rows(split, _COLUMNS):
        yield row
        if (done := done + 1) % _ROWS_PER_REPORT == 0 or done == corpus.manifest.rows:
            progress(done, corpus.manifest.rows)


def _capped(rows: Iterable[Row], most: int) -> Iterator[Row]:
    """Rows are stored in the order of a hash, so a program's first are a fair sample of them."""
    taken = Counter[str]()
    for row in rows:
        program = content_hash(row["language"], row["correct_code"])
        taken[program] += 1
        if taken[program] <= most:
            yield row


def _install(staging: Path, folder: Folder, counts: Counter[str]) -> None:
    """All old files go first, so that a crash cannot leave splits of two exports side by side."""
    for split in SPLITS:
        folder.remove(f"{split}.jsonl")
    for split in counts:
        move = os.replace if folder.is_local else folder.filesystem.put_file
        move(str(staging / split), folder.path(f"{split}.jsonl"))
