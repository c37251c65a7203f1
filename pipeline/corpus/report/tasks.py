"""What the page shows of a set of tasks."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ....files.corpus import Corpus
from ....schemas import SPLITS
from ....schemas.manifest import Manifest
from ..real_tasks import INVENTED
from .examples import ShownLine
from .funnel import Stage, counts_of, stage_of
from .survey import Row, Survey

_KEPT = {"language": 40, "module": 4, "class": 2}
_LINE_KINDS = {"-": "broken", "+": "repaired"}
_FILES = {"built": "compiles, and may be broken", "does_not_compile": "failed before any edit"}
_BREAKS = {
    "kept": "fails as its module expects",
    "builds": "the edits broke nothing",
    "duplicate": "drawn before",
    "unexpected_error": "fails in another way",
    "too_long": "its log or its fix would not fit a prompt",
}


@dataclass
class TaskSurvey(Survey):
    """`causes` counts tasks by the kind of their first cause, and their difficulty."""

    traits: Counter[str] = field(default_factory=Counter)
    invented: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def compared(self) -> Counter[tuple[str, str]]:
        return self.invented or self.classes


def survey_tasks(corpus: Corpus, progress: Callable[[int, int], None]) -> TaskSurvey:
    survey, shards = TaskSurvey(), corpus.shards()
    for done, shard in enumerate(shards, 1):
        for batch in corpus.read(shard).to_batches(1024):
            for row in batch.to_pylist():
                _add(survey, row | {"split": shard.split})
        progress(done, len(shards))
    return survey


def task_funnel(manifest: Manifest) -> list[Stage]:
    tasks = {
        split: sum(one.rows for one in manifest.shards if one.split == split) for split in SPLITS
    }
    return [
        stage_of("sources read", counts_of(manifest, "files"), _FILES, ("built",)),
        stage_of("breaks drawn", counts_of(manifest, "breaks"), _BREAKS, ("kept",)),
        stage_of("tasks made", tasks, {}, SPLITS),
    ]


def task_examples(survey: Survey, charted_classes: set[str]) -> list[dict[str, Any]]:
    """A sample of each language and kind, and of each class that has a bar."""
    rows = {
        row["id"]: row
        for (kind, name), kept in survey.examples.items()
        if kind != "class" or name in charted_classes
        for row in kept
    }
    return [{"row": row, "fix": list(_shown(row["fix_patch"]))} for _, row in sorted(rows.items())]


def _add(survey: TaskSurvey, row: Row) -> None:
    kind = (row["kinds"] or [row["origin"]])[0]
    edited = {line[6:] for line in row["fix_patch"].split("\n") if line.startswith("+++ b/")}
    row["is_elsewhere"] = edited != {row["error_path"]}
    survey.classes[row["error_class"], row["language"]] += 1
    if row["origin"] == INVENTED:
        survey.invented[row["error_class"], row["language"]] += 1
    survey.causes[kind, row["difficulty"]] += 1
    survey.traits.update(
        elsewhere=row["is_elsewhere"], link=not row["error_path"], change=bool(row["change"])
    )
    for key in (("language", row["language"]), ("module", kind), ("class", row["error_class"])):
        # An id is a hash, so the tasks with the smallest are a fair sample.
        insort(survey.examples[key], row, key=lambda one: one["id"])
        del survey.examples[key][_KEPT[key[0]] :]


def _shown(patch: str) -> Iterator[ShownLine]:
    number = 0
    for line in patch.removesuffix("\n").split("\n"):
        if line.startswith("+++ b/"):
            yield ShownLine("file", None, [(line[6:], False)])
        elif line.startswith("@@ -"):
            start = line[4:].partition(" ")[0].partition(",")[0]
            number = int(start) if start.isdecimal() and len(start) < 10 else 0
        elif not line.startswith(("diff --git ", "--- a/", "\\")):
            kind = _LINE_KINDS.get(line[:1], "same")
            yield ShownLine(kind, None if kind == "repaired" else number, [(line[1:], False)])
            number += kind != "repaired"
