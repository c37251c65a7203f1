"""A row as a prompt and an answer."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError, TemplateSyntaxError, meta
from jinja2.sandbox import SandboxedEnvironment

from ....schemas import RepairforgeError

Row = Mapping[str, Any]
# None of these gives the answer away.
PROMPT_COLUMNS = (
    *("language", "problem", "broken_code", "error_line", "error_column", "error_message"),
    *("error_class", "compiler_output", "compile_command", "pseudocode"),
)
_DERIVED = ("language_name", "file", "numbered_code", "listing", "instruction")
_DEFAULT_TEMPLATE = """\
This {{ language_name }} program does not compile.

{{ listing }}

{{ file }}:{{ error_line }}: error: {{ error_message }}

{{ instruction }}
"""
_INSTRUCTIONS = {
    "line": "Repair the line that causes this error. Answer with its number, a colon, a space, "
    "and the text that replaces it.",
    "diff": "Repair every mistake. Answer with a unified diff.",
    "program": "Repair every mistake. Answer with the whole program.",
}


def load_template(path: Path | None) -> Template:
    """The Jinja template in `path`, which may be a stranger's, or the default."""
    environment = SandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)
    try:
        text = path.read_text(encoding="utf-8-sig") if path else _DEFAULT_TEMPLATE
        used = meta.find_undeclared_variables(environment.parse(text))
        template = environment.from_string(text)
    except UnicodeDecodeError:
        raise RepairforgeError(f"{path}: save the template as UTF-8.") from None
    except TemplateSyntaxError as error:
        raise RepairforgeError(f"{path}:{error.lineno}: {error.message}") from None
    known = (*_DERIVED, *PROMPT_COLUMNS)
    if unknown := sorted(used.difference(known)):
        raise RepairforgeError(
            f"{path}: a prompt has no {unknown[0]!r}. Choose from: {', '.join(known)}."
        )
    if used.isdisjoint(("listing", "numbered_code", "broken_code")):
        raise RepairforgeError(
            f"{path} leaves the program out. Put in "
            "{{ listing }}, {{ numbered_code }} or {{ broken_code }}."
        )
    return template


def prompt_of(row: Row, target: str, template: Template) -> str:
    code = row["broken_code"].removesuffix("\n")
    numbered = "\n".join(f"{number}: {line}" for number, line in enumerate(code.split("\n"), 1))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    try:
        return template.render(
            {name: row[name] for name in PROMPT_COLUMNS},
            language_name="C" if row["language"] == "c" else "C++",
            file=_file(row),
            numbered_code=numbered,
            listing=f"{fence}{row['language']}\n{numbered if target == 'line' else code}\n{fence}",
            instruction=_INSTRUCTIONS[target],
        )
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        raise RepairforgeError(f"The template fails on row {row['id']}: {error}") from None


def _file(row: Row) -> str:
    return f"program.{row['language']}"


def _diff(row: Row) -> str:
    before, after = (_lines(row[name]) for name in ("broken_code", "correct_code"))
    return "".join(
        _ended(difflib.unified_diff(before, after, f"a/{_file(row)}", f"b/{_file(row)}"))
    )


def _lines(code: str) -> list[str]:
    """Unlike `splitlines`, and like `patch`, this breaks at `\\n` alone."""
    return re.findall(r"[^\n]*\n|[^\n]+", code)


def _ended(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


TARGETS: dict[str, Callable[[Row], str]] = {
    "line": lambda row: f"{row['target_line']}: {row['target_text']}",
    "diff": _diff,
    "program": lambda row: row["correct_code"],
}
FORMATS: dict[str, Callable[[str, str], dict[str, Any]]] = {
    "prompt-completion": lambda prompt, answer: {"prompt": prompt, "completion": answer},
    "chat": lambda prompt, answer: {
        "messages": [{"role": "user", "content": prompt}, {"role": "assistant", "content": answer}]
    },
}
