"""A row as a prompt and an answer."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError, TemplateSyntaxError, meta
from jinja2.sandbox import SandboxedEnvironment

from ....files.patch import file_patch
from ....schemas import RepairforgeError

Row = Mapping[str, Any]
# None of these gives the answer away.
PROMPT_COLUMNS = (
    *("language", "problem", "broken_code", "error_line", "error_column", "error_message"),
    *("error_class", "compiler_output", "compile_command", "pseudocode"),
)
_DERIVED = (
    "language_name",
    "file",
    "numbered_code",
    "listing",
    "notes",
    "declarations",
    "instruction",
)
_FILE_IN_ID = re.compile(r"([^:\n]{1,200}\.(?:[ch](?:c|h|pp|xx|\+\+)?|[it]pp|inl))(?::|$)", re.I)
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)
_DEFAULT_TEMPLATE = """\
This {{ language_name }} program does not compile.

{{ listing }}

{{ file }}:{{ error_line }}: error: {{ error_message }}
{% if notes %}{{ notes }}
{% endif %}{% if declarations %}
The project's headers declare:
{{ declarations }}
{% endif %}
{{ instruction }}
"""
_INSTRUCTIONS = {
    "line": "Repair the line that causes this error. Answer with its number, a colon, a space, "
    "and the text that replaces it.",
    "diff": "Repair every compile error, and nothing else. Answer with a unified diff.",
    "program": "Repair every compile error, and nothing else. Answer with the whole program.",
}


class _Absent(StrictUndefined):
    """A column that a row lacks. A template may test for it, but not print it."""

    def __bool__(self) -> bool:  # type: ignore[override]
        return False


def load_template(path: Path | None) -> Template:
    """The Jinja template in `path`, which may be a stranger's, or the default."""
    template, used = read_template(path, _DEFAULT_TEMPLATE, (*_DERIVED, *PROMPT_COLUMNS))
    if used.isdisjoint(("listing", "numbered_code", "broken_code")):
        raise RepairforgeError(
            f"{path} leaves the program out. Put in "
            "{{ listing }}, {{ numbered_code }} or {{ broken_code }}."
        )
    return template


def read_template(
    path: Path | None, default: str, known: Sequence[str]
) -> tuple[Template, set[str]]:
    """With the variables that it uses, which must be among those `known`."""
    environment = SandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)
    environment.tests["none"] = lambda value: value is None or isinstance(value, _Absent)
    try:
        text = path.read_text(encoding="utf-8-sig") if path else default
        used = meta.find_undeclared_variables(environment.parse(text))
        template = environment.from_string(text)
    except UnicodeDecodeError:
        raise RepairforgeError(f"{path}: save the template as UTF-8.") from None
    except TemplateSyntaxError as error:
        raise RepairforgeError(f"{path}:{error.lineno}: {error.message}") from None
    if unknown := sorted(used.difference(known)):
        raise RepairforgeError(
            f"{path}: a prompt has no {unknown[0]!r}. Choose from: {', '.join(known)}."
        )
    return template, used


def prompt_of(row: Row, target: str, template: Template, excerpt: str | None = None) -> str:
    """An `excerpt` has numbered lines, and stands for the program wherever that is shown."""
    code = row["broken_code"].removesuffix("\n")
    numbered = "\n".join(f"{number}: {line}" for number, line in enumerate(code.split("\n"), 1))
    columns = {name: _column(row, name) for name in PROMPT_COLUMNS}
    if excerpt is not None:
        code = numbered = columns["broken_code"] = excerpt
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    try:
        return template.render(
            columns,
            language_name="C" if row["language"] == "c" else "C++",
            file=file_of(row),
            notes=row.get("notes", ""),
            declarations=row.get("declarations", ""),
            numbered_code=numbered,
            listing=f"{fence}{row['language']}\n{numbered if target == 'line' else code}\n{fence}",
            instruction=_INSTRUCTIONS[target],
        )
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        raise RepairforgeError(f"The template fails on row {row['id']}: {error}") from None


def lines_needed(row: Row, target: str, answer: str) -> list[range]:
    """The lines that a prompt must show for `answer` to be written from it."""
    if target == "line":
        return [range(row["target_line"], row["target_line"] + 1)]
    if target == "program":
        return [range(1, row["broken_code"].count("\n") + 2)]
    hunks = [(int(start), int(size or 1)) for start, size in _HUNK.findall(answer)]
    return [range(start, start + size) for start, size in hunks]


def file_of(row: Row) -> str:
    """The path that the program came from, if its id is one."""
    named = _FILE_IN_ID.match(row.get("program_id") or "")
    is_plain = named and {"", ".", "..", ".git"}.isdisjoint(named[1].split("/"))
    return named[1] if named and is_plain else f"program.{row['language']}"


def _column(row: Row, name: str) -> object:
    if (value := row.get(name)) is not None:
        return value
    return _Absent(f"the corpus has no {name} for it. Leave that out, or use {{% if {name} %}}")


def user_turn(text: str) -> list[dict[str, str]]:
    return _turn("user", text)


def _turn(role: str, text: str) -> list[dict[str, str]]:
    return [{"role": role, "content": text}]


TARGETS: dict[str, Callable[[Row], str]] = {
    "line": lambda row: f"{row['target_line']}: {row['target_text']}",
    "diff": lambda row: file_patch(file_of(row), row["broken_code"], row["correct_code"]),
    "program": lambda row: row["correct_code"],
}
FORMATS: dict[str, Callable[[str, str], dict[str, Any]]] = {
    "prompt-completion": lambda prompt, answer: {"prompt": prompt, "completion": answer},
    "chat": lambda prompt, answer: {"messages": user_turn(prompt) + _turn("assistant", answer)},
    "chat-completion": lambda prompt, answer: {
        "prompt": user_turn(prompt),
        "completion": _turn("assistant", answer),
    },
    "rl": lambda prompt, _: {"prompt": prompt},
    "rl-chat": lambda prompt, _: {"prompt": user_turn(prompt)},
    "verl": lambda prompt, _: {"prompt": user_turn(prompt)},
}
# Their rows also get the columns that `corpus_reward` takes.
REWARDED_FORMATS = ("rl", "rl-chat", "verl")
