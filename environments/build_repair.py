"""The environment for TRL's `environment_factory`.

TRL offers every public method but `reset` and `get_reward` to the model, with its docstring.
"""

import functools
import os
import threading
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec

from ..compiler import Toolchain
from ..files import Place
from ..judge.patches import BrokenProject
from ..judge.patches.projects import is_exported_task
from ..repair.rewards import require_partial_credit
from ..schemas import RepairforgeError
from . import browsing, editing
from .arguments import BadCallError, number_of, text_of
from .episode import Episode
from .output import cut, cut_log

TOOLS = ("list_files", "read_file", "search", "edit_file", "apply_patch", "build")
_LEAST_OUTPUT = 500
# Environments that start together then read a project, and try a compiler, only once.
_starting = threading.Lock()
_Arguments = ParamSpec("_Arguments")


def _tool(
    method: Callable[Concatenate["BuildRepair", _Arguments], str],
) -> Callable[Concatenate["BuildRepair", _Arguments], str]:
    """A bad call is answered in text. A fault of the machine is raised."""

    @functools.wraps(method)
    def call(
        self: "BuildRepair", /, *arguments: _Arguments.args, **named: _Arguments.kwargs
    ) -> str:
        try:
            answer = method(self, *arguments, **named)
        except BadCallError as error:
            answer = f"Error: {error}"
        return cut(answer.encode(errors="replace").decode(), self._max_output)

    return call


class BuildRepair:
    """One agent's work on one task at a time. It holds no file or process, so it needs no closing.

    No tool returns more than `max_output` characters. Mending only some causes earns their share of
    `partial_credit`. `toolchain` names the compilers, if they are not on PATH by the task's names.
    `export` is the export's folder, if it cannot be found.
    """

    def __init__(
        self,
        *,
        partial_credit: float = 0.0,
        max_output: int = 8000,
        toolchain: Toolchain | None = None,
        export: Place | None = None,
    ) -> None:
        require_partial_credit(partial_credit)
        if max_output < _LEAST_OUTPUT:
            raise RepairforgeError(f"max_output must be at least {_LEAST_OUTPUT} characters.")
        self._partial_credit, self._max_output = partial_credit, max_output
        self._toolchain, self._export = toolchain, os.fspath(export) if export else None
        self.episode: Episode | None = None

    def reset(self, **row: Any) -> None:
        """Start on a row of `export --format agent`, whose own prompt states the task."""
        self.episode = None
        if not is_exported_task(row):
            raise RepairforgeError(
                "BuildRepair takes the rows of `export --format agent`, with all their columns."
            )
        with _starting:
            task = BrokenProject.of_exported(row, self._export)
            self.episode = Episode(task, row.get("compiler"), self._toolchain)

    def get_reward(self) -> float | None:
        """1 if the files now mean what they do under the true fix. None if that cannot be told."""
        return self._started().reward(self._partial_credit)

    @_tool
    def list_files(self, path: str = "") -> str:
        """List the project's files, with the number of lines in each.

        Args:
            path: A folder, or a pattern such as *.h. Leave it out for the whole project.
        """
        return browsing.listing(self._started().visible, text_of(path, "path"), self._max_output)

    @_tool
    def read_file(self, path: str, start_line: int = 1, end_line: int | None = None) -> str:
        """Read a file, or some of its lines. Each line is shown after its number and a colon.

        Args:
            path: The file's path in the project.
            start_line: The first line to show, from 1.
            end_line: The last line to show. Leave it out to read as far as fits.
        """
        lines = number_of(start_line, "start_line"), number_of(end_line, "end_line")
        files = self._started().visible
        return browsing.reading(files, text_of(path, "path"), *lines, self._max_output)

    @_tool
    def search(self, pattern: str, path: str = "") -> str:
        """Find the lines that hold a text or match a regular expression, as grep -n does.

        Args:
            pattern: The text or the regular expression.
            path: A file, a folder, or a pattern such as *.h. Leave it out for all the code.
        """
        episode, path = self._started(), text_of(path, "path")
        files = episode.files if browsing.plain_path(path) == "" else episode.visible
        return browsing.matches(files, text_of(pattern, "pattern"), path, self._max_output)

    @_tool
    def edit_file(self, path: str, old_text: str, new_text: str) -> str:
        """Replace one piece of text in a file.

        Args:
            path: The file's path in the project.
            old_text: The text to replace, without line numbers. It must occur exactly once.
            new_text: The text to put in its place.
        """
        texts = text_of(old_text, "old_text"), text_of(new_text, "new_text", required=True)
        return self._change(editing.replaced(self._started().files, text_of(path, "path"), *texts))

    @_tool
    def apply_patch(self, patch: str) -> str:
        """Apply a unified diff to one file or several. Either all of it is applied, or none.

        Args:
            patch: The diff, with --- a/PATH and +++ b/PATH above each file's hunks.
        """
        return self._change(editing.patched(self._started().files, text_of(patch, "patch")))

    @_tool
    def build(self) -> str:
        """Build the project, and show the compiler's messages for the first step that fails."""
        log = self._started().build()
        return "The build succeeded." if log is None else cut_log(log, self._max_output)

    def _change(self, texts: dict[str, str]) -> str:
        episode = self._started()
        report = editing.report(episode.files, texts)
        episode.edit(texts)
        return report

    def _started(self) -> Episode:
        if self.episode is None:
            raise RepairforgeError("BuildRepair has no task. Call reset(**row) first.")
        return self.episode
