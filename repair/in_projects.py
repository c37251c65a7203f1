"""`fix` for the files of one project, which get one patch or none."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import NamedTuple

from ..compiler import Compiler, CompilerFailedError
from ..files import Progress
from ..files.program_text import restore_layout
from ..project.single_file import BuildFinder, FileBuild
from ..sandbox import available_cores
from ..schemas import Diagnostic
from .builds.asking import Asking
from .builds.explaining import declarations_that_matter, place_of_fault
from .builds.faults import Fault, LinkFault
from .builds.mending import Fallback, Mender, Outcome, Remedy
from .builds.opening import OpenProject
from .builds.searching import SlipSearch
from .builds.workshop import Workshop
from .language_model import LanguageModel
from .options import MIN_CONFIDENCE, FixOptions
from .results import FileRepair, Guess, Repair, Step

_LONGEST_DECLARATION = 200


class NamedFile(NamedTuple):
    """`name` is as the user gave it, and `text` is as it was saved."""

    name: str
    text: str
    build: FileBuild


class ProjectRepair(NamedTuple):
    """`files` have the verdict on each named file or on the folder, and on any header in question.

    If it is declined, the `unaffected` files are left to be looked at one by one, by their names.
    """

    files: list[FileRepair]
    unaffected: Collection[str] = ()

    @property
    def is_sound(self) -> bool:
        return not any(one.repair.steps or one.repair.remaining for one in self.files)


def fix_project(
    files: Sequence[NamedFile],
    finder: BuildFinder,
    options: FixOptions,
    *,
    folder: str | None,
    encoding: str,
    progress: Progress | None,
) -> ProjectRepair:
    """The files have one root and one toolchain, and may be all of a `folder`. None is written."""
    result = _mended(
        files, finder, options, is_folder=bool(folder), encoding=encoding, progress=progress
    )
    told = {*(one.path for one in result.files), *result.unaffected}
    rest = {one.name: one.text for one in files if one.name not in told}
    if folder:
        rest = {} if result.files else {folder: ""}
    failed = next((one.path for one in result.files if one.repair.remaining), None)
    fault = f"the build fails in {failed}" if failed else None
    fault = fault if result.files else _why_not_known_to_build(files, is_folder=bool(folder))
    for name, text in rest.items():
        repair = Repair(remaining=Diagnostic(None, None, fault)) if fault else Repair(repaired=text)
        result.files.append(FileRepair(name, text, repair))
    return result


def _why_not_known_to_build(files: Sequence[NamedFile], *, is_folder: bool) -> str | None:
    if compiler := next(filter(None, (one.build.passed_over for one in files)), None):
        flag = "--cxx" if "++" in os.path.basename(compiler) else "--cc"
        return f"it builds here, but its own compiler was not run: pass {flag} {compiler}"
    project = files[0].build.project
    refused = (one for one in project.refused if one.reason != "other_language") if project else ()
    skipped = next(iter(refused), None) if is_folder else None
    return f"the rest builds, but a source was left out: {skipped.message}" if skipped else None


def _mended(
    files: Sequence[NamedFile],
    finder: BuildFinder,
    options: FixOptions,
    *,
    is_folder: bool,
    encoding: str,
    progress: Progress | None,
) -> ProjectRepair:
    """With only the files that the patch changes, or the one that has the error."""
    options = replace(options, toolchain=files[0].build.toolchain)
    with ExitStack() as stack:
        compiler = stack.enter_context(Compiler(options.toolchain))
        project = OpenProject(
            [one.build for one in files],
            [one.text for one in files],
            finder,
            compiler,
            is_folder=is_folder,
            has_told=options.has_told_flags,
            links=options.link,
            encoding=encoding,
        )
        shop = Workshop(compiler, project.mounted, options.workers or available_cores())
        stack.callback(shop.close)
        search = stack.enter_context(closing(SlipSearch(options, shop, project.doubts)))
        asking = None
        if options.endpoint:
            from ..llm.client import Client  # Slow to import.

            run = "fix", *project.build.draft.files.values()
            client = stack.enter_context(Client(options.endpoint, run=run))
            asking = Asking(LanguageModel(client), project.private)
        fallbacks: list[Fallback] = [search, asking] if asking else [search]
        mender = Mender(
            project.build,
            shop,
            rules=options.rules,
            doubt=lambda fault: project.doubt(fault, shop),
            fallbacks=fallbacks,
            progress=progress,
        )
        telling = _Telling(project, files)
        try:
            outcome = mender.mend()
        except CompilerFailedError as failure:
            error = Diagnostic(None, None, f"the compiler gave no verdict: {failure}")
            return ProjectRepair(
                [FileRepair(files[0].name, files[0].text, Repair(remaining=error))]
            )
        if outcome.fault is None:
            least = MIN_CONFIDENCE if options.min_confidence is None else options.min_confidence
            return ProjectRepair(list(telling.patch(outcome, least)))
        searched = search.last[1] if search.last and search.last[0] is outcome.fault else Repair()
        advice = outcome.advice or (asking and asking.advice) or searched.advice
        declined = telling.refusal(outcome, outcome.fault, replace(searched, advice=advice))
        return ProjectRepair([declined], [] if is_folder else telling.unaffected(outcome, shop))


class _Telling:
    """Puts an outcome in the user's terms: their names for files, and their line ends."""

    def __init__(self, project: OpenProject, files: Sequence[NamedFile]) -> None:
        self._project = project
        self._named = {project.stored(one.build.path): one for one in files}

    def name(self, path: str) -> str:
        named = self._named.get(path)
        return named.name if named else os.path.relpath(self._project.actual(path))

    def patch(self, outcome: Outcome, least: float) -> Iterator[FileRepair]:
        confidence = min((one.confidence for one in outcome.remedies), default=1)
        for path, text in sorted(outcome.changed.items()):
            saved = self._project.saved[path]
            own = [one for one in outcome.remedies if any(edit.path == path for edit in one.edits)]
            steps = tuple(step for one in own for step in self._steps(one, path, text))
            best = Guess(restore_layout(saved, text), steps, confidence)
            rivals = own[0].search.guesses[1:] if len(own) == 1 and own[0].search else ()
            guesses = best, *_as_saved(saved, rivals)
            if confidence >= least:
                repair = Repair(repaired=best.repaired, steps=steps, guesses=guesses)
            else:
                repair = Repair(remaining=steps[0].error, guesses=guesses)
            yield FileRepair(self.name(path), saved, repair)

    def refusal(self, outcome: Outcome, fault: Fault | LinkFault, searched: Repair) -> FileRepair:
        path, error = place_of_fault(fault)
        saved, draft, lines = self._project.saved[path], fault.draft, [searched.advice]
        if path not in draft.own:
            lines.append(
                "That file is vendored, generated or not the project's, so it is not edited."
            )
        if outcome.remedies:
            first_path, first = place_of_fault(outcome.remedies[0].fault)
            lines.append(
                f"This shows once {self.name(first_path)} is mended ({first.message}). "
                "That part is not offered alone, and may have moved this line."
            )
        for passage in declarations_that_matter(fault):
            code = draft.files[passage.path]
            text = " ".join(code[passage.start : passage.end].split())[:_LONGEST_DECLARATION]
            line = code.count("\n", 0, passage.start) + 1
            lines.append(f"{self.name(passage.path)}:{line}: note: {text}")
        repair = Repair(
            remaining=error,
            guesses=_as_saved(saved, searched.guesses),
            advice="\n".join(filter(None, lines)) or None,
            is_out_of_time=searched.is_out_of_time,
        )
        return FileRepair(self.name(path), saved, repair)

    def unaffected(self, outcome: Outcome, shop: Workshop) -> list[str]:
        """Those that compile, or whose first error is in their own text and needs no cure."""
        if not isinstance(fault := outcome.fault, Fault):
            return []
        cured = {edit.path for one in outcome.remedies if not one.search for edit in one.edits}
        paths = [one for one in self._named if one not in (fault.step.source, *cured)]
        compiled = zip(paths, shop.compile_all(self._project.build.draft, paths), strict=True)
        return [
            self._named[path].name
            for path, made in compiled
            if all(one.path == path for one in made.errors[:1])
        ]

    def _steps(self, remedy: Remedy, path: str, text: str) -> Sequence[Step]:
        if remedy.search:
            return remedy.search.steps
        place, error = place_of_fault(remedy.fault)
        if place != path and error.line:
            error = Diagnostic(None, None, f"for {self.name(place)}:{error.line}: {error.message}")
        return [Step(error, remedy.origin, text, 0)]


def _as_saved(saved: str, guesses: Sequence[Guess]) -> tuple[Guess, ...]:
    return tuple(replace(one, repaired=restore_layout(saved, one.repaired)) for one in guesses)
