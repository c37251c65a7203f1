"""Another model's answers: read from a file, or asked of an endpoint."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from multiprocessing.pool import ThreadPool

from ...compiler import CompilerFailedError
from ...files import Place, Progress, Warn, json_lines
from ...judge.verdicts import Judge
from ...llm.answers import text_of
from ...llm.client import Client, Endpoint, Message, UnansweredError
from ...llm.replies import Reply
from ...pipeline.corpus.export.build_output import declarations_for, notes_of
from ...pipeline.corpus.export.formats import file_of, load_template, prompt_of
from ...pipeline.sources.columns import field_of
from ...schemas import Diagnostic, Drop, RepairforgeError, normalize_text
from ..rows import id_text
from .problems import Problem

_ANSWER_FIELDS = ("repaired", "completion")


def read_predictions(
    place: Place, ids: Sequence[str], every_id: Collection[str], encoding: str, warn: Warn
) -> list[str | None]:
    """The answer for each of `ids`, which are some of `every_id`."""
    samples = read_samples(place, ids, every_id, encoding, warn)
    if repeated := [name for name, own in zip(ids, samples, strict=True) if len(own) > 1]:
        raise RepairforgeError(f"{place} repeats the id {repeated[0]!r}. Keep one of them.")
    return [answer for own in samples for answer in own.values()]


def read_samples(
    place: Place, ids: Sequence[str], every_id: Collection[str], encoding: str, warn: Warn
) -> list[dict[int, str | None]]:
    """The answers for each of `ids`, by their `sample` number."""
    answers = _answers_in(place, encoding)
    name, count = Counter(ids).most_common(1)[0]
    if count > 1:
        raise RepairforgeError(f"{count} programs have the id {name!r}. Give each its own.")
    if answers.keys().isdisjoint(every_id):
        raise RepairforgeError(
            f"No id in {place} is that of a program. Theirs look like {ids[0]!r}."
        )
    if unknown := len(answers.keys() - set(every_id)):
        warn(f"{unknown:,} predictions have the id of no program, and are left out")
    if missing := sum(name not in answers for name in ids):
        warn(f"{missing:,} programs have no prediction, and count as not repaired")
    return [answers.get(name, {0: None}) for name in ids]


def _answers_in(place: Place, encoding: str) -> dict[str, dict[int, str | None]]:
    answers: dict[str, dict[int, str | None]] = {}
    for number, row in json_lines.read_rows(place, encoding):
        if isinstance(row, Drop):
            raise RepairforgeError(f"{row.message}. Mend or remove that line.")
        name = field_of(row, "id")
        given = [field_of(row, one) for one in _ANSWER_FIELDS if one in map(str.lower, row)]
        answer = next((one for one in given if one is not None), None)
        is_chat = isinstance(answer, list) and all(isinstance(one, dict) for one in answer)
        if name is None or not given or not (is_chat or isinstance(answer, str | None)):
            raise RepairforgeError(
                f"{place}:{number} needs an `id`, and a `repaired` or a `completion` "
                "that is text or null."
            )
        numbered = id_text(field_of(row, "sample"))
        sample = int(numbered) if numbered.isdecimal() and len(numbered) < 10 else 0
        if sample in (own := answers.setdefault(id_text(name), {})):
            raise RepairforgeError(f"{place}:{number} repeats the id {name!r}. Keep one of them.")
        own[sample] = text_of(answer)
    return answers


def question_for(
    judge: Judge, problem: Problem, error: Diagnostic | None, target: str
) -> list[Message]:
    """An exported row's own prompt, or else the one that `export` would write."""
    program, prompt = problem.program, problem.prompt
    if prompt is None:
        row = {
            "id": program.id,
            "program_id": problem.program_id or program.id,
            "language": program.language,
            "broken_code": normalize_text(program.code),
            "error_line": (error and error.line) or 1,
            "error_message": error.message if error else "the compiler gave no message",
        }
        inspector, unit = judge.prepare(program)
        unit = unit.with_text(normalize_text(program.code))
        with suppress(CompilerFailedError):
            if error and (detailed := inspector.compiler.first_error(unit, detailed=True)):
                row["notes"] = notes_of(detailed, file_of(row), unit)
                row["declarations"] = declarations_for(detailed, unit)
        prompt = prompt_of(row, target, load_template(None))
    return prompt if isinstance(prompt, list) else [_from_user(prompt)]


def ask_model(
    endpoint: Endpoint,
    questions: Sequence[list[Message]],
    requests: int,
    progress: Progress,
    warn: Warn,
) -> list[str | None]:
    """Each reply, or None. Replies are reused only to resume a run that did not finish."""
    client = Client(endpoint, run=("evaluate", questions))

    def ask(messages: list[Message]) -> Reply | UnansweredError:
        try:
            return client.ask(messages)
        except UnansweredError as fault:
            return fault

    replies = []
    with client, ThreadPool(requests) as pool:  # Its threads do not hold up an interrupt.
        for reply in pool.imap(ask, questions):
            replies.append(reply)
            progress(len(replies), len(questions))
    if faults := [one for one in replies if not isinstance(one, Reply)]:
        warn(
            f"{len(faults):,} programs got no reply ({faults[0]}), and count as not repaired. "
            "Run this again to ask for those."
        )
    incomplete = Counter(one.why_incomplete for one in replies if isinstance(one, Reply))
    for reason, count in incomplete.items():
        if reason:
            warn(f"For {count:,} programs the reply {reason}.")
    return [one.text if isinstance(one, Reply) else None for one in replies]


def _from_user(prompt: object) -> Message:
    return {"role": "user", "content": str(prompt)}
