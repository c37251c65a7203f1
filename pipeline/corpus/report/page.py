"""`repairforge report` as a function."""

import base64
import hashlib
import os
import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ....compiler import Compiler, Toolchain
from ....files import Place
from ....files.corpus import Corpus
from ....files.folder import Folder
from ....files.outputs import Outputs
from ....schemas import RepairforgeError, printable
from ....schemas.manifest import Manifest
from ...sources import ReadOptions
from ..error_mix import read_real_errors
from ..likeness import Likeness, RealError
from ..real_tasks import separate_tasks, task_rows
from . import charts
from .examples import choose_examples
from .funnel import counts_of, funnel
from .side_by_side import SideBySide, side_by_side
from .survey import Survey, survey_corpus
from .tasks import survey_tasks, task_examples, task_funnel

_DEFAULT_NAME = "report.html"


@dataclass(frozen=True, kw_only=True)
class Report:
    """Where the page is. The figures are None without real errors to compare.

    `beside` is None unless invented tasks are compared with tasks from history.
    """

    path: str
    rows: int
    examples: int
    divergence: float | None
    coverage: float | None
    likeness: Likeness | None = None
    beside: SideBySide | None = None


def report_corpus(
    place: Place,
    out: Place | None = None,
    *,
    against: Sequence[Place] = (),
    reading: ReadOptions | None = None,
    toolchain: Toolchain | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Write the page to `out`: by default `report.html` in a local corpus, or else right here.

    `against` names tasks from history, build logs, or real broken programs, which `reading` and
    `toolchain` read. `progress` is told the shards read.
    """
    corpus = Corpus(place, records=None)
    if not corpus.manifest.rows:
        raise RepairforgeError(f"{corpus.folder} has no rows to report on.")
    page, outputs = _destination(corpus, out), Outputs("report", against)
    outputs.claim(page)
    real = _real_errors(against, reading or ReadOptions(), toolchain) if against else None
    survey = (survey_tasks if corpus.holds_tasks else survey_corpus)(corpus, progress)
    comparison = charts.compare(survey, real) if real else None
    history = separate_tasks(against)[0] if corpus.holds_tasks else []
    beside = side_by_side(task_rows(corpus), history) if history else None
    context = _context(corpus, survey, comparison)
    context["beside"] = beside
    context["against"] = [posixpath.basename(Folder.at(source).url) for source in against]
    outputs.write(page, _render(context).encode(errors="replace"))
    return Report(
        path=str(Folder(page)),
        rows=corpus.manifest.rows,
        examples=len(context["examples"]),
        divergence=comparison.likeness.distance if comparison else None,
        coverage=comparison.likeness.coverage if comparison else None,
        likeness=comparison.likeness if comparison else None,
        beside=beside,
    )


def _destination(corpus: Corpus, out: Place | None) -> str:
    if out is None:
        folder = corpus.folder if corpus.folder.is_local else Folder.at(os.curdir)
        return posixpath.join(folder.url, _DEFAULT_NAME)
    parent, name = posixpath.split(Folder.at(out).url)
    if not name.lower().endswith((".html", ".htm")) or parent.startswith("hf://"):
        raise RepairforgeError(f"{out}: --out must be an .html file, on a disk or in a bucket.")
    return posixpath.join(parent, name)


def _real_errors(
    sources: Sequence[Place], reading: ReadOptions, toolchain: Toolchain | None
) -> list[RealError]:
    with Compiler(toolchain) as compiler:
        return read_real_errors(sources, replace(reading, accepted_only=False), compiler).errors


def _context(
    corpus: Corpus, survey: Survey, comparison: charts.Comparison | None
) -> dict[str, Any]:
    manifest, classes = corpus.manifest, charts.stacked(survey.classes)
    charted = [*classes[: charts.MOST_BARS], *(comparison.bars if comparison else ())]
    names = {bar.name for bar in charted}
    if corpus.holds_tasks:
        own = {
            "funnel": task_funnel(manifest),
            "projects": len(manifest.contexts),
            "examples": task_examples(survey, names),
        }
    else:
        own = {
            "funnel": funnel(manifest),
            "programs": counts_of(manifest, "programs").get("kept", 0),
            "ignored_files": counts_of(manifest, "input").get("ignored_files", 0),
            "distances": charts.histogram(survey.distances),
            "examples": choose_examples(survey, names),
        }
    return own | {
        "records": manifest.records,
        "title": posixpath.basename(corpus.folder.url),
        "rows": manifest.rows,
        "provenance": _provenance(manifest),
        "survey": survey,
        "modules": charts.stacked(survey.causes),
        "classes": classes[: charts.MOST_BARS],
        "other_classes": classes[charts.MOST_BARS :],
        "comparison": comparison,
    }


def _provenance(manifest: Manifest) -> dict[str, str]:
    try:
        return {
            "Sources": ", ".join(source["name"] for source in manifest.inputs["sources"]),
            "Licences": ", ".join(f"{name} ({n:,})" for name, n in manifest.licenses.items()),
            "Mix": manifest.settings["mix"]["name"],
            "Made with": ", ".join([f"repairforge {manifest.repairforge}", *manifest.compilers]),
        }
    except (LookupError, TypeError, ValueError, AttributeError):
        return {}  # The rows can be reported on without it.


def _render(context: dict[str, Any]) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        number="{:,}".format,
        percent=_percent,
        language=lambda name: {"c": "C", "cpp": "C++"}.get(name, name),
    )
    style, script = (
        files(__package__).joinpath(f"page.{one}").read_text("utf-8") for one in ("css", "js")
    )
    # The page's policy lets this one script run, and nothing be fetched.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    own = {"style": Markup(style), "script": Markup(script), "script_digest": Markup(digest)}
    page = "tasks.html" if context["records"] == "tasks" else "page.html"
    return printable(environment.get_template(page).render(context | own))


def _percent(part: float, whole: float = 1) -> str:
    share = part / whole if whole else 0
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"
