"""Writes a corpus as the JSON Lines that libraries for fine-tuning language models take."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from jinja2 import Template

from ....files import Warn
from ....files.corpus import Corpus
from ....judge.programs import ROW_COLUMNS
from ....project.context_references import context_reference
from ....schemas import SPLITS, RepairforgeError, content_hash
from .folder import ExportWriter, split_file, writing_export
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
    corpus, counts = Corpus(place), Counter[str]()
    with writing_export(out, (place, template, tokenizer)) as writer:
        examples = _Examples(corpus, writer, format, target, loaded, limit)
        splits = list(filter(corpus.shards, SPLITS))
        for split in splits:
            writer.claim(split_file(split))
        for split in splits:
            for example in examples.of(_reporting(corpus, split, progress), max_per_program):
                writer.append(split_file(split), (json.dumps(example) + "\n").encode())
                counts[split] += 1
        if examples.too_long and not counts:
            raise RepairforgeError(
                f"None of the {examples.too_long:,} rows fits in {max_tokens:,} tokens. "
                f"Raise --max-tokens{', or use --target line' * (target != 'line')}."
            )
        record = {"format": format, "target": target, "rows": counts}
        record |= {"max_per_program": max_per_program, "max_tokens": max_tokens}
        for name in writer.finish(record | {"tokenizer": tokenizer, "too_long": examples.too_long}):
            warn(f"{name} is not part of this export, and was left as it is")
    if examples.too_long:
        warn(f"left out {examples.too_long:,} rows that do not fit in {max_tokens:,} tokens")
    return dict(counts)


@dataclass
class _Examples:
    corpus: Corpus
    writer: ExportWriter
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
            self.contexts[source] = self._store(archive) if archive else ""
        columns = {name: row[name] for name in ROW_COLUMNS}
        return {**columns, "target": self.target, "context": self.contexts[source]}

    def _store(self, archive: bytes) -> str:
        if (name := context_reference(archive)) not in self.contexts.values():
            self.writer.append(name, archive)
        return name


def _check_choices(format: str, target: str, max_per_program: int | None) -> None:
    for option, given, choices in (("format", format, FORMATS), ("target", target, TARGETS)):
        if given not in choices:
            raise RepairforgeError(f"--{option} is one of: {', '.join(choices)}.")
    if max_per_program is not None and max_per_program < 1:
        raise RepairforgeError("--max-per-program must be at least 1.")


def _reporting(corpus: Corpus, split: str, progress: Callable[[int, int], None]) -> Iterator[Row]:
    earlier = SPLITS[: SPLITS.index(split)]
    done = sum(shard.rows for shard in corpus.shards() if shard.split in earlier)
    for row in corpus.rows(split, _COLUMNS):
        yield row
        if (done := done + 1) % _ROWS_PER_REPORT == 0 or done == corpus.manifest.rows:
            progress(done, corpus.manifest.rows)
