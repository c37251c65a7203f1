"""Writes corpora in the forms that libraries for training language models take."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from ....compiler import Toolchain
from ....compiler.pool import CompilerPool
from ....files import Place, Progress, Warn
from ....files.corpus import Corpus
from ....files.json_lines import is_json_lines
from ....judge.programs import ROW_COLUMNS, BrokenProgram
from ....judge.verdicts import Judge, judges, server_of
from ....project.context_references import context_reference
from ....project.stored_tasks import StoredTasks
from ....schemas import SPLITS, RepairforgeError, content_hash
from .chats import CHAT_FORMATS, TranscriptFormat
from .difficulty import DIFFICULTIES
from .examples import LEFT_OUT, Examiner, Recipe
from .folder import NOTICES, ExportWriter, notices_in, writing_export
from .formats import FORMATS, PROMPT_COLUMNS, REWARDED_FORMATS, TARGETS, Row, load_template
from .splits import split_files
from .task_formats import TaskFormat
from .task_prompts import load_agent_template, load_task_template
from .tasks import TASK_FORMATS, TaskExport
from .token_limit import token_limit
from .transcripts import outcomes_in, paid_chats

_COLUMNS = (
    *("id", "source", "program_id", "license", "correct_code", "target_line", "target_text"),
    *("edits", "compiler", *PROMPT_COLUMNS),
)
_ROWS_AT_ONCE = 1 << 14


def export_corpus(
    place: Place | Sequence[Place],
    out: Place,
    *,
    format: str | None = None,
    target: str = "line",
    template: Place | None = None,
    difficulty: str | Collection[str] | None = None,
    max_per_program: int | None = None,
    max_tokens: int | None = None,
    tokenizer: str | None = None,
    image: str | None = None,
    base_image: str | None = None,
    transcripts: Place | Sequence[Place] = (),
    pass_rates: Place | Sequence[Place] = (),
    toolchain: Toolchain | None = None,
    workers: int | None = None,
    progress: Progress = lambda done, total: None,
    warn: Warn = lambda _: None,
) -> dict[str, int]:
    """Write each split that has rows to `out`, and return their counts.

    `place` is a corpus or several, of rows or of tasks. `template` is a Jinja file for the prompt.
    An earlier export in `out` is replaced. `warn` is told how many rows are left out, and why.

    `transcripts` and `pass_rates` are files that `evaluate` wrote. `format` defaults to `chat` with
    `transcripts`, and else to `prompt-completion`.
    """
    places, transcripts, pass_rates = map(_listed, (place, transcripts, pass_rates))
    if given := next(filter(is_json_lines, places), None):
        raise RepairforgeError(
            f"{given} is not a corpus or a set of tasks. For transcripts, name their tasks, and "
            f"add --transcripts {given}."
        )
    format = format or ("chat" if transcripts else "prompt-completion")
    if transcripts and (format not in CHAT_FORMATS or template):
        raise RepairforgeError(
            "--transcripts writes chats as they were played. Leave out --template, and use "
            "--format chat or chat-completion."
        )
    levels = difficulty.split(",") if isinstance(difficulty, str) else difficulty or DIFFICULTIES
    _check_choices(format, target, levels, max_per_program)
    if tokenizer and max_tokens is None:
        raise RepairforgeError("--tokenizer counts for --max-tokens. Give that too.")
    if (image or base_image) and format != "harbor":
        raise RepairforgeError("--image and --base-image are for --format harbor.")
    limit = None if max_tokens is None else token_limit(max_tokens, tokenizer)
    records = Corpus(places[0], records=None).manifest.records if places else "rows"
    if (holds_tasks := records == "tasks") and target == "program":
        raise RepairforgeError("The answer to a task is a patch. Leave out --target.")
    if (transcripts or pass_rates) and not holds_tasks:
        raise RepairforgeError("--transcripts and --pass-rates take tasks, and not rows.")
    if format in TASK_FORMATS and not holds_tasks:
        raise RepairforgeError(
            f"--format {format} takes tasks, and this is a corpus of rows. "
            "Make tasks with `repairforge tasks`, or export the rows as rl, rl-chat or verl."
        )
    for_tasks = load_agent_template if format in TASK_FORMATS else load_task_template
    target, load = ("diff", for_tasks) if holds_tasks else (target, load_template)
    loaded = load(Path(template) if template else None)
    recipe = Recipe(format, target, loaded, limit, levels, image, base_image)
    corpora = [Corpus(one, records) for one in places]
    with (
        writing_export(out, (*places, template, tokenizer, *transcripts, *pass_rates)) as writer,
        judges(toolchain, workers) as pool,
    ):
        export: TaskExport | _Export
        if holds_tasks:
            task_format = (
                TranscriptFormat(recipe, writer, paid_chats(transcripts))
                if transcripts
                else TASK_FORMATS.get(format, TaskFormat)(recipe, writer)
            )
            sets, outcomes = list(map(StoredTasks, places)), outcomes_in(pass_rates)
            export = TaskExport(sets, task_format, max_per_program, outcomes)
        else:
            export = _Export(corpora, recipe, max_per_program, writer, pool)
        export.write(progress)
        told = [
            f"{count:,} {records} that {LEFT_OUT[reason].format(max_tokens=max_tokens)}"
            for reason, count in export.left_out.most_common()
        ]
        if told and not export.counts:
            has_shorter = target != "line" and not holds_tasks
            cure = " Raise --max-tokens" + ", or use --target line" * has_shorter + "."
            raise RepairforgeError(
                f"No row is left: there are {', and '.join(told)}."
                + cure * ("too_long" in export.left_out)
            )
        strangers = writer.finish(
            {
                "records": records,
                "format": format,
                "target": target,
                "difficulty": list(levels),
                "max_per_program": max_per_program,
                "max_tokens": max_tokens,
                "tokenizer": tokenizer,
                "rows": export.counts,
                "left_out": export.left_out,
            }
        )
    for fault in sorted(export.faults):
        warn(f"some prompts lack the compiler's notes: {fault}")
    for sentence in told:
        warn(f"left out {sentence}")
    for name in strangers:
        warn(f"{name} is not part of this export, and was left as it is")
    return dict(export.counts)


class _Export:
    def __init__(
        self,
        corpora: Sequence[Corpus],
        recipe: Recipe,
        most_per_program: int | None,
        writer: ExportWriter,
        pool: CompilerPool[Judge],
    ) -> None:
        self._corpora, self._recipe, self._most = corpora, recipe, most_per_program
        self._writer, self._pool = writer, pool
        self._files = split_files(recipe.format, writer)
        self.counts, self.left_out, self._taken = Counter[str](), Counter[str](), Counter[str]()
        self.faults: set[str] = set()
        self._contexts: dict[tuple[Corpus, str], str] = {}
        self._split_of: dict[str, str] = {}
        self._ids: set[str] = set()
        self._notices: dict[str, str] = {}

    def write(self, progress: Progress) -> None:
        parts = [(split, one) for split in SPLITS for one in self._corpora if one.shards(split)]
        for split, _ in parts:
            self._files.claim(split)
        done, total = 0, sum(corpus.manifest.rows for corpus in self._corpora)
        for split, corpus in parts:
            rows = corpus.rows(split, _COLUMNS)
            while batch := list(islice(rows, _ROWS_AT_ONCE)):
                share = _scaled(progress, done, len(batch), total)
                for example in self._examples(corpus, self._unrepeated(batch, split), share):
                    self._files.add(split, example)
                    self.counts[split] += 1
                progress(done := done + len(batch), total)
        self._files.finish()
        if notices := "".join(self._notices.values()):
            self._writer.append(NOTICES, notices.encode())

    def _unrepeated(self, rows: Sequence[Row], split: str) -> Sequence[Row]:
        """Each corpus was split by itself, so two may hold one program on different sides."""
        if len(self._corpora) == 1:
            return rows
        kept = []
        for row in rows:
            problem = [content_hash(row["source"], row["problem"])] if row["problem"] else []
            splits = {self._split_of.setdefault(key, split) for key in (_program(row), *problem)}
            if splits == {split} and row["id"] not in self._ids:
                self._ids.add(row["id"])
                kept.append(row)
        self.left_out += Counter(repeated=len(rows) - len(kept))
        return kept

    def _examples(self, corpus: Corpus, rows: Sequence[Row], progress: Progress) -> Iterator[Row]:
        by_program = defaultdict(list)
        for row in rows:
            by_program[_program(row)].append(row)
        headers = {source: corpus.headers(source) for source in {row["source"] for row in rows}}
        for folder in sorted({folder for folders in headers.values() for folder in folders}):
            self._notices.setdefault(folder, notices_in(Path(folder), Path(folder).name))

        def examine(judge: Judge, own: list[Row]) -> dict[str, dict[str, Any] | str]:
            """Rows are stored in the order of a hash, so a program's first are a fair sample."""
            program, made = _program(own[0]), dict[str, dict[str, Any] | str]()
            examiner = Examiner(judge, own[0], headers[own[0]["source"]], self._recipe)
            self.faults |= {examiner.fault} - {""}
            for row in own:
                if self._most is None or self._taken[program] < self._most:
                    made[row["id"]] = examiner.example(row)
                    self._taken[program] += bool(self._most) and isinstance(made[row["id"]], dict)
            return made

        examined = self._pool.map(
            examine,
            list(by_program.values()),
            progress,
            group_by=lambda own: server_of(BrokenProgram.of_row(own[0])),
            group_size=200,
        )
        made = {name: one for of_program in examined for name, one in of_program.items()}
        for row in rows:
            if isinstance(example := made.get(row["id"]), str):
                self.left_out[example] += 1
            elif example:
                more = {"license": row["license"] or "", **self._for_reward(corpus, row)}
                yield {"id": row["id"], **example, **more}

    def _for_reward(self, corpus: Corpus, row: Row) -> Row:
        if self._recipe.format not in REWARDED_FORMATS:
            return {}
        if (key := (corpus, row["source"])) not in self._contexts:
            archive = corpus.context(row["source"])
            name = context_reference(archive) if archive else ""
            if archive and name not in self._contexts.values():
                self._writer.append(name, archive)
            self._contexts[key] = name
        columns = {name: row[name] for name in (*ROW_COLUMNS, "error_line")}
        if self._recipe.format == "verl":  # An `rl` export of rows is judged under any compiler.
            columns["compiler"] = row["compiler"]
        return {**columns, "target": self._recipe.target, "context": self._contexts[key]}


def _listed(places: Place | Sequence[Place]) -> list[Place]:
    return [places] if isinstance(places, str | os.PathLike) else list(places)


def _program(row: Row) -> str:
    return content_hash(row["language"], row["correct_code"])


def _scaled(progress: Progress, before: int, size: int, total: int) -> Progress:
    return lambda done, count: progress(before + size * done // count, total)


def _check_choices(
    format: str, target: str, levels: Collection[str], max_per_program: int | None
) -> None:
    given: list[tuple[str, str, Collection[str]]] = [
        ("format", format, (*FORMATS, *TASK_FORMATS)),
        ("target", target, TARGETS),
        *(("difficulty", one, DIFFICULTIES) for one in levels),
    ]
    for option, one, choices in given:
        if one not in choices:
            raise RepairforgeError(f"--{option} is one of: {', '.join(choices)}.")
    if max_per_program is not None and max_per_program < 1:
        raise RepairforgeError("--max-per-program must be at least 1.")
