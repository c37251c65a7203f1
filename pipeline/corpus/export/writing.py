"""Writes a corpus as the JSON Lines that libraries for fine-tuning language models take."""

import json
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from jinja2 import Template

from ....files import Warn
from ....files.corpus import Corpus
from ....files.folder import Folder
from ....judge.programs import ROW_COLUMNS
from ....project.context_references import context_reference, remove_other_contexts
from ....schemas import SPLITS, RepairforgeError, content_hash
from .formats import (
    FORMATS,
    PROMPT_COLUMNS,
    REWARDED_FORMATS,
    TARGETS,
    Row,
    lines_needed,
    load_template,
    prompt_of,
)
from .token_limit import TokenLimit, token_limit
from .window import fit_prompt

# Hidden, so that `datasets` does not take it for data.
EXPORT_MARK, _FORMAT_VERSION = ".repairforge-export", 1
_COLUMNS = ("id", "source", "correct_code", "target_line", "target_text", *PROMPT_COLUMNS)
_ROWS_PER_REPORT = 1000


def export_corpus(
    place: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    format: str = "prompt-completion",
    target: str = "line",
    template: str | os.PathLike[str] | None = None,
    max_per_program: int | None = None,
    max_tokens: int | None = None,
    tokenizer: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    warn: Warn = lambda _: None,
) -> dict[str, int]:
    """Write `out/SPLIT.jsonl` for each split that has rows, and return their counts.

    `template` is a Jinja file for the prompt. An earlier export in `out` is replaced. `warn` is
    told how many rows cannot fit in `max_tokens`.
    """
    _check_choices(format, target, max_per_program)
    if tokenizer and max_tokens is None:
        raise RepairforgeError("--tokenizer counts for --max-tokens. Give that too.")
    limit = None if max_tokens is None else token_limit(max_tokens, tokenizer)
    loaded = load_template(Path(template) if template else None)
    corpus, folder, counts = Corpus(place), _destination(out), Counter[str]()
    examples = _Examples(corpus, folder, format, target, loaded, limit)
    with tempfile.TemporaryDirectory(
        prefix=".repairforge-", dir=folder.url if folder.is_local else None
    ) as staging:
        for split in filter(corpus.shards, SPLITS):
            with open(Path(staging, split), "w", encoding="utf-8") as file:
                for example in examples.of(_reporting(corpus, split, progress), max_per_program):
                    file.write(json.dumps(example) + "\n")
                    counts[split] += 1
        if examples.too_long and not counts:
            raise RepairforgeError(
                f"None of the {examples.too_long:,} rows fits in {max_tokens:,} tokens. "
                f"Raise --max-tokens{', or use --target line' * (target != 'line')}."
            )
        mark = {"format_version": _FORMAT_VERSION, "format": format, "target": target}
        mark |= {"max_per_program": max_per_program, "max_tokens": max_tokens}
        mark |= {"tokenizer": tokenizer, "rows": counts, "too_long": examples.too_long}
        folder.write_json(EXPORT_MARK, mark)
        _install(Path(staging), folder, counts)
        remove_other_contexts(folder, examples.contexts.values())
    if examples.too_long:
        warn(f"left out {examples.too_long:,} rows that do not fit in {max_tokens:,} tokens")
    return dict(counts)


@dataclass
class _Examples:
    corpus: Corpus
    folder: Folder
    format: str
    target: str
    template: Template
    limit: TokenLimit | None
    too_long: int = 0
    contexts: dict[str, str] = field(default_factory=dict)

    def of(self, rows: Iterable[Row], most_per_program: int | None) -> Iterator[Row]:
        """Rows are stored in the order of a hash, so a program's first are a fair sample."""
        taken = Counter[str]()
        for row in rows:
            program = content_hash(row["language"], row["correct_code"]) if most_per_program else ""
            if taken[program] == most_per_program:
                continue
            answer = TARGETS[self.target](row)
            if (prompt := self._prompt(row, answer)) is None:
                self.too_long += 1
                continue
            taken[program] += 1
            yield {"id": row["id"], **FORMATS[self.format](prompt, answer), **self._for_reward(row)}

    def _prompt(self, row: Row, answer: str) -> str | None:
        render = partial(prompt_of, row, self.target, self.template)
        if self.limit is None:
            return render(None)
        return fit_prompt(row, lines_needed(row, self.target, answer), render, answer, self.limit)

    def _for_reward(self, row: Row) -> Row:
        if self.format not in REWARDED_FORMATS:
            return {}
        if (source := row["source"]) not in self.contexts:
            archive = self.corpus.context(source)
            self.contexts[source] = context_reference(archive, self.folder) if archive else ""
        columns = {name: row[name] for name in ROW_COLUMNS}
        return {**columns, "target": self.target, "context": self.contexts[source]}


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
    for split in () if folder.exists(EXPORT_MARK) else SPLITS:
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


def _install(staging: Path, folder: Folder, counts: Counter[str]) -> None:
    """All old files go first, so that a crash cannot leave splits of two exports side by side."""
    for split in SPLITS:
        folder.remove(f"{split}.jsonl")
    for split in counts:
        move = os.replace if folder.is_local else folder.filesystem.put_file
        move(str(staging / split), folder.path(f"{split}.jsonl"))
