"""A task as a prompt: its log and its change. A single prompt also has excerpts."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from jinja2 import Template, TemplateError

from ....schemas import RepairforgeError
from ....schemas.tasks import Task
from .formats import read_template

# None of these gives the fix away.
_COLUMNS = ("project", "language", "error_message")
_DERIVED = ("language_name", "log", "change", "instruction")
_OPENING = """\
This {{ language_name }} project does not build. `make` prints:

{{ log }}
{% if change %}
This change has just been made. It is intended, so do not undo it:

{{ change }}
{% endif %}
"""
_EXCERPTS = "These are parts of the project's files as they now stand:\n\n{{ excerpts }}\n\n"
ASKS_FOR_PATCH = "Answer with a unified diff."
_INSTRUCTION = (
    "Make the project build, and change nothing else. The log stops at the first file that "
    "fails, so look for more errors in all that is shown. Mend their causes: do not silence "
    f"warnings, remove working code, add files or edit the build. {ASKS_FOR_PATCH}"
)
_AGENT_INSTRUCTION = (
    "Edit the project's files so that it builds, and change nothing else. The log stops at the "
    "first file that fails, so build again after you edit. Mend the causes: do not silence "
    "warnings, remove working code, add files or edit the build. Stop when the build succeeds."
)
_SHORTER_LOGS = (30, 10, 3)


def load_task_template(path: Path | None) -> Template:
    """The Jinja template in `path`, which may be a stranger's, or the default."""
    return _load(path, _OPENING + _EXCERPTS, "excerpts")


def load_agent_template(path: Path | None) -> Template:
    """It cannot have excerpts, since they point at the fix."""
    return _load(path, _OPENING)


def _load(path: Path | None, opening: str, *more: str) -> Template:
    default = opening + "{{ instruction }}\n"
    template, used = read_template(path, default, (*_DERIVED, *more, *_COLUMNS))
    if missing := [name for name in ("log", "change", *more) if name not in used]:
        raise RepairforgeError(
            f"{path} leaves out a part that the fix needs. Put in {{{{ {missing[0]} }}}}."
        )
    return template


def task_prompts(task: Task, files: Mapping[str, str], template: Template) -> Iterator[str]:
    """The whole prompt, then ones with less and less of the log. `files` are the broken ones."""
    excerpts = []
    for path, first, last in task.excerpts:
        lines = files.get(path, "").split("\n")[first - 1 : last]
        listing = _fenced("\n".join(lines), task.language)
        excerpts.append(f"{path}, lines {first} to {last}:\n{listing}")
    return _prompts(task, template, excerpts="\n\n".join(excerpts), instruction=_INSTRUCTION)


def agent_prompts(task: Task, template: Template) -> Iterator[str]:
    """As `task_prompts`, for a model that has tools."""
    return _prompts(task, template, instruction=_AGENT_INSTRUCTION)


def _prompts(task: Task, template: Template, **more: str) -> Iterator[str]:
    for log in _logs(task):
        try:
            yield template.render(
                {name: getattr(task, name) for name in _COLUMNS},
                language_name="C" if task.language == "c" else "C++",
                log=_fenced(log, ""),
                change=_fenced(task.change.removesuffix("\n"), "diff") if task.change else "",
                **more,
            )
        except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
            raise RepairforgeError(f"The template fails on task {task.id}: {error}") from None


def _logs(task: Task) -> Iterator[str]:
    lines = task.build_log.removesuffix("\n").split("\n")
    yield "\n".join(lines)
    first = next((at for at, line in enumerate(lines) if task.error_message in line), 0)
    for count in _SHORTER_LOGS:
        if (hidden := len(lines) - first - count) > 0:
            yield "\n".join([*lines[: first + count], f"... {hidden:,} more lines"])


def _fenced(text: str, label: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{label}\n{text}\n{fence}"
