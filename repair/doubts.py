"""Rules out that an error comes from what `fix` does not know about a file's build.

A file that lacks one of its build's macros or header folders looks broken, and a change that makes
it compile would damage working code. Each check here gives the reason to leave such a file alone.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from ..compiler import Compiler, CompilerFailedError, Unit
from ..compiler.flags import makes_warnings_errors
from ..compiler.kinds import Kind
from ..project.single_file import FileBuild
from .checker import undefined_name
from .rules.library import HEADER_OF, HEADERS
from .rules.names import KEYWORDS, unknown_name
from .rules.spans import definitions_of
from .site import Site

TELL_THE_FLAGS = (
    "Name its compile_commands.json with --compile-commands, "
    "or give its flags with --cflags and --include."
)
SYNTAX = (
    *(Kind.EXPECTED, Kind.MISSING, Kind.ELSE_WITHOUT_IF),
    *(Kind.STRAY_CHARACTER, Kind.UNCLOSED_QUOTE, Kind.UNCLOSED_COMMENT),
)
# `N`, `MAX_USERS`, `PRIu64` and `__interrupt`; but not `LL`, which contestants mean as a type.
_MACRO_LIKE = re.compile(r"(?!U?LL$)(_*[A-Z][A-Z0-9_]*|[A-Z]{2}\w*|_[_A-Z]\w*)")
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:if|ifdef|ifndef|elif)\b((?:.*\\\n)*.*)", re.MULTILINE)
# `#ifndef A_H` or `#if !defined(A_H)`, and then `#define A_H` with no value.
_INCLUDE_GUARD = re.compile(r"#\s*if(?:ndef\s+|\s*!\s*defined\W+)(\w+).*\s+#\s*define\s+\1\s*\n")
# As an attribute, a type, a piece of a string, and a macro with arguments of either kind.
_MACRO_BODIES = ("=", "=int", '=""', "(...)=", "(...)=int")
_OTHER_DIALECTS = {"c": ("gnu2x", "gnu89"), "cpp": ("gnu++20", "gnu++11")}
_MOST_TESTED_MACROS, _LONGEST_COMMON_NAME = 6, 3


class Doubts:
    """About the errors of one file. `changed_flags` are the notes on the choice of its command."""

    def __init__(self, build: FileBuild, changed_flags: list[str]) -> None:
        self._build, self._around = build, build.surroundings
        self._gaps = [*build.gaps, *changed_flags] if build.is_listed else []
        self.is_listed = build.is_listed
        self.is_exact = build.is_listed and not self._gaps

    def about(self, site: Site, unit: Unit, compiler: Compiler) -> str | None:
        """What to tell the user, if the error at `site` may not be the file's fault."""
        doubt = self._missing_header(site) or self._defined_elsewhere(site)
        return doubt or self.about_flags(site, unit, compiler) or self._in_another_header(site)

    def about_flags(self, site: Site, unit: Unit, compiler: Compiler) -> str | None:
        """The same, if the error may come from a flag that is not known."""
        if self.is_exact:
            return None
        trials = self._trials(site, unit.with_text(site.code), compiler)
        if doubt := self._from_the_build(site, unit) or next(trials, None):
            gap = f"Its command is not fully known: {self._gaps[0]}." if self._gaps else ""
            return f"{doubt} {gap or TELL_THE_FLAGS}"
        return self._missing_header(site)

    def _missing_header(self, site: Site) -> str | None:
        if site.kind is not Kind.HEADER_NOT_FOUND:
            return None
        name = site.arguments["name"]
        is_slip = any(sorted(name) == sorted(header) for header in HEADERS[site.language])
        if f'"{name}"' not in site.code and (is_slip or self._build.stands_alone):
            return None
        gap = f" Its command is not fully known: {self._gaps[0]}." if self._gaps else ""
        return (
            f"{name} may be in another folder, or made by the build. "
            f"Run the build first, or name the header's folder with --include.{gap}"
        )

    def _defined_elsewhere(self, site: Site) -> str | None:
        """Unless it is a lone program's own member, or a function that it fails to define."""
        if site.kind is not Kind.UNDEFINED_REFERENCE or undefined_name(site.error) == "main":
            return None
        is_member = "::" in site.arguments["name"].partition("(")[0]
        is_own = is_member or definitions_of(site, undefined_name(site.error) or "")
        if self._build.stands_alone and is_own:
            return None
        return (
            f"{site.arguments['name']} is declared, so another file or a library should define "
            "it. Name all of the program's files together, or pass --no-link."
        )

    def _in_another_header(self, site: Site) -> str | None:
        """A name that the project has is no slip, even where this file cannot see it."""
        name = unknown_name(site) or ""
        if self._build.stands_alone or site.kind is Kind.NO_MEMBER or site.error.line is None:
            return None
        if len(name) <= _LONGEST_COMMON_NAME or name in HEADER_OF[site.language]:
            return None
        reached = self._around.headers_reached(self._build.path)
        unseen = [path for path in self._around.headers if path not in reached]
        if header := next(self._around.mentioning(name, unseen), None):
            shown = header.relative_to(self._around.root)
            return f"{name} occurs in {shown}, which this file does not include."
        return None

    def _from_the_build(self, site: Site, unit: Unit) -> str | None:
        """The reasons that cost no compile."""
        folders = {folder.rpartition("/")[2] for folder in unit.headers}
        is_in_header = site.error.file.removeprefix("./").partition("/")[0] in folders
        if is_in_header and (self.is_listed or self._around.scripts):
            return f"The error is in {site.error.file}, and may depend on the build's flags."
        name = unknown_name(site)
        if name and name not in HEADER_OF[site.language] and self._may_be_macro(name):
            return f"{name} may be a macro that its build defines."
        if (site.text(site.at - 1), site.text(site.at)) == ("#", "error"):
            return "It checks for a macro that its build may define."
        if self._build.stands_alone:
            return None
        if self._is_included and not site.places("include"):
            return "Another file includes it, so it need not compile alone."
        if self._is_configurable and site.kind not in SYNTAX and not self._is_novel(name):
            return "What it declares depends on its build's flags, so it may be sound."
        return None

    def _trials(self, site: Site, unit: Unit, compiler: Compiler) -> Iterator[str]:
        """Flags that the build may pass, and under which the error goes away."""
        for flag in self._plausible_flags(site, unit):
            shown = flag.replace("-std=", "--std ").partition("=")[0]
            try:
                error = compiler.first_error(unit.with_flags(flag), fast=False)
            except CompilerFailedError:
                yield f"The compiler gave no verdict with {shown}, which its build may use."
                continue
            if error is None or (error.line or 0) > (site.error.line or len(site.code)):
                yield f"The error goes away with {shown}, which its build may use."

    def _plausible_flags(self, site: Site, unit: Unit) -> Iterator[str]:
        is_strict = any(map(makes_warnings_errors, unit.flags))
        if undefined_name(site.error) and not is_strict:
            return  # The linker found this error, and a trial only compiles.
        if site.kind in SYNTAX or site.kind is Kind.UNKNOWN_TYPE:
            near = (site.text(index) for index in range(site.at - 4, site.at + 2))
            defined = re.findall(r"#\s*define\s+(\w+)", site.code)
            for word in sorted({*near} - {*defined} - KEYWORDS[site.language]):
                if word.isidentifier() and self._may_be_macro(word):
                    yield from (f"-D{word}{body}" for body in _MACRO_BODIES)
        if site.kind not in SYNTAX:
            yield from ["-D_GNU_SOURCE"] if site.language == "c" else []
            tested = sorted(_tested_macros(site.code))[:_MOST_TESTED_MACROS]
            yield from (f"-D{name}" for name in tested)
        if not (self._build.is_listed or self._build.stands_alone):
            yield from (f"-std={dialect}" for dialect in _OTHER_DIALECTS[site.language])
        elif self._build.stands_alone and site.language == "cpp":
            yield f"-std={_OTHER_DIALECTS['cpp'][0]}"

    def _may_be_macro(self, name: str) -> bool:
        if _MACRO_LIKE.fullmatch(name) or name in self._around.script_macros:
            return True
        return not self._build.stands_alone and name in self._around.header_macros

    def _is_novel(self, name: str | None) -> bool:
        """Whether no other file of the project has the name, as with a slip of the fingers."""
        if not name or any(name in known for known in HEADER_OF.values()):
            return False
        files = [*self._around.headers, *self._around.sources]
        return all(path == self._build.path for path in self._around.mentioning(name, files))

    @cached_property
    def _is_included(self) -> bool:
        return not self._build.is_listed and self._build.path.name in self._around.included_sources

    @cached_property
    def _is_configurable(self) -> bool:
        """Whether flags can change more of it than the macros in its own text."""
        if self._gaps or self._is_included or self._around.forces_headers:
            return True
        paths = [self._build.path, *self._around.headers_reached(self._build.path)]
        return any(_tested_macros(self._around.read(one).decode(errors="replace")) for one in paths)


def _tested_macros(text: str) -> set[str]:
    """The names in its `#if` lines, other than include guards."""
    conditions = (re.split(r"//|/\*", found)[0] for found in _CONDITION.findall(text))
    names = {name for one in conditions for name in re.findall(r"\b[A-Za-z_]\w*", one)}
    return names - {"defined", "__cplusplus", *_INCLUDE_GUARD.findall(text)}
