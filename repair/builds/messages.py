"""What one compile of a project's source printed, with places in the project's own files."""

import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property

from ...compiler.diagnostics import FixIt, ParsedDiagnostic, parse
from ...compiler.gcc.messages import curl_quotes
from ...compiler.gcc.output import entries
from ...schemas import Diagnostic, Language

_FIX_IT = re.compile(r'fix-it:"(.*?)":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"')
_REQUIRED_FROM = re.compile(r"([^\s:][^:]*):(\d+):(\d+): +((?:recursively )?required from .*)")
_ALIAS = re.compile(r" \{aka '.*?'\}| \(aka '.*?'\)")
_SUGGESTION = re.compile(r"; did you mean .*")
_STRAIGHT_QUOTES = str.maketrans("‘’", "''")


@dataclass(eq=False)
class Message:
    """An error, a warning or a note. Columns count bytes.

    `hints` are its own fix-it hints, each with its file. gcc's "required from" lines are `notes`.
    """

    path: str
    line: int
    column: int
    severity: str
    text: str
    language: Language
    notes: list["Message"] = field(default_factory=list)
    hints: list[tuple[str, FixIt]] = field(default_factory=list)

    @cached_property
    def parsed(self) -> ParsedDiagnostic:
        return parse(Diagnostic(self.line or None, self.column or None, self.text), self.language)

    @property
    def key(self) -> tuple[str, str]:
        """The same after an edit has moved it."""
        return self.path, _SUGGESTION.sub("", self.text)

    def says(self, pattern: str) -> re.Match[str] | None:
        """Searches gcc 12's wording and then the compiler's own, with `'` quotes and no aliases."""
        return next(filter(None, (re.search(pattern, one) for one in self._wordings)), None)

    @cached_property
    def _wordings(self) -> list[str]:
        both = self.parsed.wording, curl_quotes(self.text)
        return [_ALIAS.sub("", one.translate(_STRAIGHT_QUOTES)) for one in both]


def read_messages(output: str, language: Language) -> list[Message]:
    """The errors and the warnings."""
    found: list[Message] = []
    context: list[Message] = []
    last = None

    def message(path: str, line: str, column: str, severity: str, text: str) -> Message:
        place = posixpath.normpath(path), int(line or 0), int(column or 0)
        return Message(*place, severity, text, language)

    for line in output.split("\n"):
        if (hint := _FIX_IT.fullmatch(line)) and last:
            text = hint[6].encode().decode("unicode_escape").encode("latin-1")
            start_line, column, end_line, end_column = map(int, hint.groups()[1:5])
            fix_it = FixIt(start_line, column, end_line, end_column, text.decode(errors="replace"))
            last.hints.append((posixpath.normpath(hint[1]), fix_it))
        elif required := _REQUIRED_FROM.fullmatch(line):
            context.append(message(required[1], required[2], required[3], "note", required[4]))
        elif entry := next(entries(line), None):
            last = message(*entry.group("file", "line", "column", "severity", "message"))
            if last.severity != "note":
                last.notes, context = context, []
                found.append(last)
            elif found:
                found[-1].notes.append(last)
    return found
