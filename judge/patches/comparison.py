"""Whether a patched project builds, and means what the true one means.

Each file that differs is compared with the true one as a row's repair is, in the true project.
Then each source that those files reach is compiled with its own flags, in the patched project.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ...files.program_text import refusal
from ...project.checkout import in_order
from ...project.codebase import Step
from ...syntax.macros import is_balanced
from ..equivalence import NotComparableError, find_difference
from ..equivalence.besides import has_same_tokens, lost_comment, require_nothing_besides
from ..equivalence.declarations import compare_declarations
from ..equivalence.renaming import with_the_fixs_names
from ..equivalence.versions import DiffersError, Versions
from ..object_code import ObjectCode
from ..reading import read_program
from .cures import with_one_cure
from .further_users import without_further_users
from .placing import may_differ_in_placing, require_fair_includes, with_true_placing
from .projects import BrokenProject
from .undoing import require_no_old_name
from .workshop import DoesNotBuildError, Workshop, exported_symbols, with_assertions


class _File(NamedTuple):
    """The texts to compare, less what may differ. `step` reads the file."""

    repaired: str
    fixed: str
    step: Step


class Comparison:
    """`differing` has the files that are not the true project's.

    Its methods raise `DiffersError`, `DoesNotBuildError` and `NotComparableError`.
    """

    def __init__(self, task: BrokenProject, differing: Mapping[str, str], shop: Workshop) -> None:
        self._task, self._differing, self._shop = task, differing, shop
        self._codebase = task.project.codebase
        self._codes: dict[Step, tuple[bytes, bytes]] = {}
        self._is_relinked = False

    @cached_property
    def rewritten(self) -> dict[str, str]:
        """The files that differ in more than spacing and comments."""
        files, differing = self._codebase.files, self._differing.items()
        return {path: text for path, text in differing if not has_same_tokens(text, files[path])}

    def require_same(self) -> None:
        """What needs no compiler comes first."""
        for path, text in self._differing.items():
            if why := refusal(text):
                raise DiffersError(f"leaves no program in {path}: {why}")
            if path not in self.rewritten:
                self._require_comments(path, text, self._codebase.files[path])
        rewritten = dict(self._less_further_users())
        moved = {
            path: text
            for path, text in rewritten.items()
            if may_differ_in_placing(text, self._codebase.files[path], self._reader(path).language)
        }
        require_fair_includes(self._task, moved)
        placed = {
            path: with_true_placing(moved[path], self._codebase.files[path]) for path in moved
        }
        files = {path: self._prepared(path, one) for path, one in (rewritten | placed).items()}
        for path, file in files.items():
            if file.repaired != file.fixed:
                self._require_same_meaning(path, file)
        compared = {path: file.repaired for path, file in files.items()}
        altered = [path for path, text in compared.items() if text != self.rewritten[path]]
        for step in self._steps:
            ours, theirs = self._assembly(step)
            if exported_symbols(ours) != exported_symbols(theirs):
                raise DiffersError(f"changes the symbols that {step.source} defines")
            if not {step.source, *step.reads}.isdisjoint(altered):
                self._require_no_effect(step, compared)
        if self._is_relinked:  # Else the same symbols link as the true ones do.
            self.require_build()

    def _less_further_users(self) -> Iterator[tuple[str, str]]:
        for path, text in self.rewritten.items():
            rest, true = without_further_users(self._task, path, text), self._codebase.files[path]
            if self._reached([path]) or not has_same_tokens(rest, true):
                yield path, rest
            else:
                self._require_comments(path, rest, true)

    def require_build(self) -> None:
        self._shop.require_link(self._differing, [self._assembly(step) for step in self._steps])

    @cached_property
    def _steps(self) -> list[Step]:
        """Layout and comments can give a warning, but the same one wherever the flags are."""
        steps = self._reached(self.rewritten)
        for path in self._differing.keys() - self.rewritten.keys():
            if _lines(self._differing[path]) != _lines(self._codebase.files[path]):
                steps += {one.flags: one for one in reversed(self._reached([path]))}.values()
        return in_order(dict.fromkeys(steps), self._task.first_source)

    def _reached(self, files: Collection[str]) -> list[Step]:
        return in_order(self._codebase.reached_by(files), self._task.first_source)

    def _reader(self, path: str) -> Step:
        """A source's own step. For a header, the one that fails first, if that reads it."""
        if not (steps := self._reached([path])):
            raise DiffersError(f"changes {path}, which the build does not read")
        return min(steps, key=lambda one: one.source != path)

    def _assembly(self, step: Step) -> tuple[bytes, bytes]:
        if step not in self._codes:
            self._codes[step] = self._shop.assembly(step, self._differing)
        return self._codes[step]

    def _prepared(self, path: str, text: str) -> _File:
        """Refuses all that the texts alone show to be wrong."""
        step, true = self._reader(path), self._codebase.files[path]
        self._require_comments(path, text, true)
        if has_same_tokens(text, true):
            return _File(true, true, step)
        texts = self._task.files[path], text, true
        versions = with_one_cure(Versions(*(read_program(one, step.language) for one in texts)))
        text, fixed = versions.repaired.code, versions.fixed.code
        self._is_relinked |= _linkages(fixed) != _linkages(true)
        if has_same_tokens(text, fixed):
            return _File(true, true, step) if fixed == true else _File(text, text, step)
        if is_balanced(versions.fixed.tokens) and not is_balanced(versions.repaired.tokens):
            self._assembly(step)  # The compiler has the better message.
        try:
            require_no_old_name(versions, self._task.change, path)
            require_nothing_besides(versions)
            renamed = read_program(with_the_fixs_names(versions), step.language)
            compare_declarations(Versions(versions.broken, renamed, versions.fixed))
        except DiffersError as difference:
            raise DiffersError(f"{difference}, in {path}") from None
        return _File(text, fixed, step)

    def _require_comments(self, path: str, repaired: str, fixed: str) -> None:
        if comment := lost_comment(self._task.files[path], repaired, fixed):
            raise DiffersError(f"drops the comment `{comment[:40]}`, in {path}")

    def _require_same_meaning(self, path: str, file: _File) -> None:
        inspector, unit = self._shop.comparing(path, file.step)
        texts = unit.with_text(file.repaired), unit.with_text(file.fixed)
        found = find_difference(inspector, *texts, self._task.files[path])
        if isinstance(found, str):
            raise DiffersError(f"{found}, in {path}")
        if found:
            self._assembly(file.step)
            raise DiffersError(f"leans on what the true project lacks, in {path}: {found.message}")

    def _require_no_effect(self, step: Step, compared: Mapping[str, str]) -> None:
        """Of the includes and cures that the files were compared without."""
        texts = (self._codebase.files[path] for path in (step.source, *step.reads))
        is_release = any(flag.startswith("-DNDEBUG") for flag in step.flags)
        has_assertions = is_release and any("assert(" in text for text in texts)
        for one in (step, with_assertions(step)) if has_assertions else (step,):
            try:
                ours, theirs = self._assembly(one)
            except DoesNotBuildError as error:
                raise DiffersError(f"breaks the build that has assertions: {error}") from None
            except NotComparableError:  # The true project has no such build.
                continue
            if not (
                ours == theirs
                or ObjectCode(ours).digest == ObjectCode(theirs).digest
                or self._shop.gives_same_code(one, self._differing, compared)
            ):
                raise DiffersError(f"gives other object code for {step.source}")


def _linkages(text: str) -> tuple[int, int]:
    return text.count("static"), text.count("inline")


def _lines(text: str) -> list[str]:
    return list(filter(None, map(str.rstrip, text.split("\n"))))
