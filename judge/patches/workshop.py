"""The compiles that judging a patch needs, with the true project's side of each kept."""

import functools
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ...compiler import CompilerFailedError, Unit
from ...compiler.diagnostics import ParsedDiagnostic
from ...compiler.flags import is_warning_flag
from ...compiler.prelude import find_prelude
from ...project.building import Builder
from ...project.codebase import Step
from ..equivalence import NotComparableError
from ..inspection import Inspector
from ..object_code import ObjectCode
from .projects import TrueCode, TrueProject

Changed = Mapping[str, str]
# An added line, or a header that is reached by another path, must not show in the code.
_ONE_FILE_NAME = ("-Wno-builtin-macro-redefined", '-D__FILE__="file"')
_ONE_PLACE = (*_ONE_FILE_NAME, "-D__LINE__=32749")
_EXPORTED = re.compile(rb"^\s*\.globl\s+(?!_ZSt21ios_base_library_initv)(\S+)", re.MULTILINE)


class DoesNotBuildError(Exception):
    """Its message is the first error."""


class Workshop:
    """For one project and one thread. `changed` has the files that are not the true project's.

    Its methods raise `NotComparableError` if the true project does not build here.
    `plain_inspector` gives one that starts no server, for headers that will not be seen again.
    """

    def __init__(
        self, project: TrueProject, inspector: Inspector, plain_inspector: Callable[[], Inspector]
    ) -> None:
        self._project, self._codebase = project, project.codebase
        self._inspector, self._plain_inspector = inspector, plain_inspector
        self._builder = Builder(project.codebase, inspector.compiler)
        self.close = self._builder.close

    def assembly(self, step: Step, changed: Changed) -> tuple[bytes, bytes]:
        """That of the patched project and of the true one, by the step's own flags.

        Raises `DoesNotBuildError`.
        """
        is_served = self._can_be_served(step, changed)
        true = self._true_code(step, is_served)
        unit = self._builder.unit(step, changed).with_flags(*true.flags)
        made = self._inspector.compiler.assembly(unit, fast=is_served)
        if not isinstance(made, bytes):
            raise DoesNotBuildError(f"{step.source}: {made.message}")
        return made, zlib.decompress(true.assembly)

    def require_link(self, changed: Changed, codes: Sequence[tuple[bytes, bytes]]) -> None:
        """`codes` has `assembly` of each step that is reached. Raises `DoesNotBuildError`."""
        if all(_links_as(*pair) for pair in codes) or not (failure := self._builder.link(changed)):
            return
        if own := self._builder.link({}, self._codebase.links):
            raise NotComparableError(own.message)
        raise DoesNotBuildError(failure.message)

    def gives_same_code(self, step: Step, one: Changed, other: Changed) -> bool:
        """After optimising, so that an unused variable leaves nothing."""
        codes = [self._optimised(step, changed) for changed in (one, other)]
        return (
            len({code.digest if isinstance(code, ObjectCode) else id(code) for code in codes}) == 1
        )

    def comparing(self, path: str, step: Step) -> tuple[Inspector, Unit]:
        """What compiles another text for the true project's file `path`, which `step` reads."""
        step = _without_warnings(step)
        unit = self._builder.unit(step, {})
        if path == step.source:
            return self._inspector, unit
        inspector = Inspector(self._inspector.compiler)
        inspector.translate = functools.lru_cache(32)(
            lambda header: self._optimised(step, {path: header.text})
        )
        inspector.first_error = functools.lru_cache(4)(
            lambda header: (
                made if isinstance(made := inspector.translate(header), ParsedDiagnostic) else None
            )
        )
        return inspector, unit

    def _optimised(self, step: Step, changed: Changed) -> ObjectCode | ParsedDiagnostic:
        is_served = self._can_be_served(step, changed)
        inspector = self._inspector if is_served else self._plain_inspector()
        own = {path: text for path, text in changed.items() if text != self._codebase.files[path]}
        return inspector.translate(self._builder.unit(_without_warnings(step), own))

    def _can_be_served(self, step: Step, changed: Changed) -> bool:
        """A server holds one source's includes, and pays only if many answers have the same."""
        if step.source not in changed or not self._codebase.included.isdisjoint(changed):
            return False
        texts = changed[step.source], self._codebase.files[step.source]
        return len({find_prelude(text).header for text in texts}) == 1

    def _true_code(self, step: Step, is_served: bool) -> TrueCode:
        key = self._inspector.compiler.driver(step.language).path, step
        if key not in self._project.code:
            self._project.code[key] = self._compile_true(step, is_served)
        if isinstance(code := self._project.code[key], str):
            raise NotComparableError(code)
        return code

    def _compile_true(self, step: Step, is_served: bool) -> TrueCode | str:
        for flags in (_ONE_PLACE, ()):  # A macro may make names or labels of `__LINE__`.
            unit = self._builder.unit(step, {}).with_flags(*flags)
            try:
                made = self._inspector.compiler.assembly(unit, fast=is_served)
            except CompilerFailedError as failure:  # It may be the machine's load, so is not kept.
                raise NotComparableError(str(failure)) from None
            if isinstance(made, bytes):
                return TrueCode(zlib.compress(made, 1), flags)
            error = f"{step.source}: {made.message}"
        return error


def exported_symbols(assembly: bytes) -> set[bytes]:
    return set(_EXPORTED.findall(assembly))


def with_assertions(step: Step) -> Step:
    return replace(step, flags=(*_without_warnings(step).flags, "-UNDEBUG", "-w"))


def _without_warnings(step: Step) -> Step:
    flags = (flag for flag in step.flags if not is_warning_flag(flag))
    return replace(step, flags=tuple(dict.fromkeys((*flags, *_ONE_FILE_NAME))))


def _links_as(ours: bytes, theirs: bytes) -> bool:
    """Whether it defines what the true object does, and needs nothing more."""
    if ours == theirs:
        return True
    own, true = ObjectCode(ours), ObjectCode(theirs)
    return (
        own.exported == true.exported
        and own.undefined() <= true.undefined()
        and {name for name in true.defined if name[0] != "."} <= set(own.defined)
    )
