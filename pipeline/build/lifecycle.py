"""Starts, resumes and finishes an output folder."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from importlib.metadata import version
from typing import Any, NoReturn, Protocol

import pyarrow.parquet as pq

from ...compiler import Toolchain
from ...files import Place
from ...files.corpus import Corpus
from ...files.folder import Folder
from ...files.outputs import Outputs
from ...project.redaction import without_value
from ...schemas import SPLITS, RepairforgeError
from ...schemas.manifest import CONTEXT, MANIFEST, WORK, Manifest
from .advice import advice
from .card import UNFINISHED_CARD, render_card
from .coverage import PROJECTS, count_coverage
from .own_files import (
    CARD,
    EARLIER,
    corpus_files,
    is_unmarked_card,
    marked_card,
    own_checksums,
    working_files,
)
from .settings import Settings
from .units import Tally
from .workspace import Workspace

_RUN, _EARLIER_CARD = f"{WORK}/run.json", "README.earlier.md"
# Marks a folder as ours, but as holding nothing that a later run has to respect.
_NOTHING_TO_RESUME = None
_CHANGES_NO_ROW = ("sandbox",)
_STAGES = ("input", "programs", "declarations", "compile_path", "confinement", "variants", "rows")


class RunSettings(Protocol):
    @property
    def toolchain(self) -> Toolchain: ...

    def describe(self) -> dict[str, Any]: ...


def begin(
    workspace: Workspace,
    settings: RunSettings,
    inputs: dict[str, list[dict[str, str]]],
    compilers: Sequence[str],
    *,
    overwrite: bool,
    places: Sequence[Place] = (),
) -> Manifest | None:
    """Ready the folder for this run. If it already holds the finished result, return that.

    `places` are those of the run's inputs, none of which may be removed.
    """
    folder = workspace.folder
    run = {"settings": settings.describe(), "inputs": inputs, "repairforge": version("repairforge")}
    run = json.loads(json.dumps(run | {"compilers": compilers}))
    is_finished, is_begun = folder.exists(MANIFEST), folder.exists(_RUN)
    if is_finished and not overwrite:
        manifest = Corpus(folder.url, records=None).manifest
        stored = run | {"settings": manifest.settings, "inputs": manifest.inputs}
        if manifest.inputs.get("projects") and manifest.settings["mix"] == run["settings"].get(
            "project_mix"
        ):
            run["settings"]["mix"] = manifest.settings["mix"]
        _require_same(folder, stored, run, _has_same_values(settings, folder, MANIFEST))
        _remove_working_files(folder)
        return manifest
    if is_begun and not overwrite and (stored := folder.read_json(_RUN)):
        _require_same(folder, stored, run, _has_same_values(settings, folder, _RUN))
        # The manifest says that there was a sandbox only if no part of the work went without.
        if stored["settings"]["sandbox"] and not run["settings"]["sandbox"]:
            _write_with_values(workspace, settings, _RUN, run)
        return None
    if is_finished:
        Corpus(folder.url, records=None)  # Only a corpus is ever overwritten.
    elif not is_begun and _holds_other_files(folder):
        raise RepairforgeError(f"{folder} is not empty and is not a corpus. Choose another --out.")
    _clear(workspace, places)
    workspace.write(CARD, marked_card(UNFINISHED_CARD))
    _write_with_values(workspace, settings, _RUN, run)
    return None


def _clear(workspace: Workspace, inputs: Sequence[Place]) -> None:
    """Remove what earlier runs wrote. Nothing goes unless all of it can."""
    folder = workspace.folder
    names, own = list(corpus_files(folder)), own_checksums(folder)
    places = {name: f"{folder.url}/{name}" for name in names}
    # A source that is a folder or a pattern in the corpus has each of its files as an input.
    inside = [
        url
        for url in (Folder.at(one).url for one in inputs)
        if f"{url}/".startswith(f"{folder.url}/")
    ]
    read = [at for at in places.values() if any(fnmatch(f"{at}/", f"{url}/*") for url in inside)]
    outputs = Outputs("corpus", [*inputs, *read], {places[name]: own[name] for name in own})
    # A card with no mark is from an earlier release, and may hold what its user added.
    is_unmarked = CARD in names and is_unmarked_card(folder.read(CARD))
    for name in names:
        if not (name == CARD and is_unmarked):
            outputs.require_own(places[name])
    if is_unmarked:
        Outputs("card").write(f"{folder.url}/{_EARLIER_CARD}", folder.read(CARD))
    workspace.write_json(_RUN, _NOTHING_TO_RESUME)
    workspace.write_json(EARLIER, sorted(own.values()))
    for name in (*names, *(one for one in working_files(folder) if one != _RUN)):
        folder.remove(name)
    for name in ("data", "dropped", CONTEXT):
        _remove_if_empty(folder, name)


def finish(workspace: Workspace, settings: Settings) -> Manifest:
    """Sum the units' counts, write the card and the manifest, and remove the working files."""
    folder, total = workspace.folder, total_tally(workspace)
    records, accounted = total.counts["input"]["records"], total.counts["programs"].total()
    if records != accounted:
        raise RepairforgeError(
            f"{records} records were read but {accounted} accounted for: a source changed "
            "while it was being read. Run again with --overwrite."
        )
    if not total.shards:
        give_up(workspace, _why_nothing_was_kept(total, folder))
    counts = {stage: dict(total.counts[stage].most_common()) for stage in _STAGES}
    if pairs := total.counts["pairs"]:
        counts["pairs"] = dict(pairs.most_common())
    rows = {split: sum(one.rows for one in total.shards if one.split == split) for split in SPLITS}
    run = recorded_run(workspace, total)
    if not total.counts["origins"]["loose"]:
        run["settings"]["mix"] = run["settings"]["project_mix"]
    manifest = Manifest(
        **run,
        counts=counts | count_coverage(folder, settings.reading.limit) | {"splits": rows},
        licenses=dict(total.counts["licenses"].most_common()),
        shards=total.shards,
    )
    return seal(workspace, settings, manifest, render_card(manifest, _first_row(folder, manifest)))


def total_tally(workspace: Workspace) -> Tally:
    done, total = workspace.done(), Tally()
    if missing := set(workspace.plan() or ()) - done:
        raise RepairforgeError(f"{len(missing)} units were not built. Run the same command again.")
    for tally in workspace.tallies(done):
        total.add(tally)
    return total


def recorded_run(workspace: Workspace, total: Tally) -> dict[str, Any]:
    """The fields of the manifest that say how it was made."""
    folder = workspace.folder
    run: dict[str, Any] = folder.read_json(_RUN) | {"compilers": sorted(total.compilers)}
    if folder.exists(PROJECTS):
        run["inputs"] |= folder.read_json(PROJECTS)
    return run


def give_up(workspace: Workspace, message: str) -> NoReturn:
    """End a run that made nothing. The next may have any settings."""
    workspace.write_json(_RUN, _NOTHING_TO_RESUME)
    raise RepairforgeError(message)


def seal(workspace: Workspace, settings: RunSettings, manifest: Manifest, card: str) -> Manifest:
    workspace.write(CARD, marked_card(card))
    _write_with_values(workspace, settings, MANIFEST, manifest.to_json())
    _remove_working_files(workspace.folder)
    return manifest


def _first_row(folder: Folder, manifest: Manifest) -> dict[str, Any]:
    """A short row for the card, from the training split if there is one."""
    shard = min(manifest.shards, key=lambda one: one.split != "train")
    with folder.open(shard.path) as stream:
        rows: list[dict[str, Any]] = next(pq.ParquetFile(stream).iter_batches(200)).to_pylist()
    return min(rows, key=lambda row: (len(row["edits"]), len(row["broken_code"])))


def _holds_other_files(folder: Folder) -> bool:
    names = [*(name for name in folder.entries() if name != WORK), *folder.entries(WORK)]
    return not all(name.startswith(".") for name in names)


def _remove_working_files(folder: Folder) -> None:
    for name in working_files(folder):
        folder.remove(name)
    _remove_if_empty(folder, WORK)


def _remove_if_empty(folder: Folder, name: str) -> None:
    if folder.is_local:
        with suppress(OSError):
            os.rmdir(folder.path(name))


def _receipts(settings: RunSettings) -> Outputs | None:
    """The values of `-D` flags are in no file of a corpus, so this machine's receipts tell them."""
    cflags = settings.toolchain.cflags
    return Outputs(f"corpus {cflags}") if tuple(map(without_value, cflags)) != cflags else None


def _write_with_values(
    workspace: Workspace, settings: RunSettings, name: str, value: object
) -> None:
    workspace.write_json(name, value)
    if receipts := _receipts(settings):
        receipts.adopt(f"{workspace.folder.url}/{name}")


def _has_same_values(settings: RunSettings, folder: Folder, name: str) -> bool:
    receipts = _receipts(settings)
    return receipts is None or receipts.is_own(f"{folder.url}/{name}")


def _require_same(
    folder: Folder, stored: Mapping[str, Any], run: Mapping[str, Any], has_same_values: bool
) -> None:
    old, new = stored["settings"], run["settings"]
    # A finished corpus of an earlier release lacks the settings that have been added since.
    names = old if folder.exists(MANIFEST) else new
    changed = [
        name for name in names if old.get(name) != new.get(name) and name not in _CHANGES_NO_ROW
    ]
    changes = list(dict.fromkeys(_change(name, old.get(name), new.get(name)) for name in changed))
    if not (has_same_values or "cflags" in changed):
        changes.append("a -D flag had another value, or was given on another machine")
    for kind, listed in run["inputs"].items():
        before = stored["inputs"].get(kind, [])
        differing = {one["name"] for one in before + listed if (one in before) != (one in listed)}
        changes += [f"the input {name} was added, changed or removed" for name in sorted(differing)]
    if stored["repairforge"] != run["repairforge"]:
        changes.append(f"repairforge was {stored['repairforge']}")
    if stored["compilers"] and run["compilers"] and stored["compilers"] != run["compilers"]:
        changes.append(f"the compilers were {' and '.join(stored['compilers'])}")
    if changes:
        raise RepairforgeError(
            f"{folder} was made in another way: {'; '.join(changes)}.\n"
            "Choose another --out, or pass --overwrite to replace it."
        )


def _change(name: str, old: Any, new: Any) -> str:
    if name.endswith("mix") and old:
        if old["name"] == new["name"]:
            return f"the mix {old['name']} had other weights"
        name, old, new = "mix", old["name"], new["name"]
    return f"{name} was {json.dumps(old)} and is now {json.dumps(new)}"


def _why_nothing_was_kept(total: Tally, folder: Folder) -> str:
    reasons = total.counts["programs"].most_common()
    if ignored := total.counts["input"]["ignored_files"]:
        reasons.append(("ignored_file", ignored))
    if not reasons:
        return "No rows were made: the sources hold no records."
    listed = ", ".join(f"{count:,} {reason}" for reason, count in reasons)
    example = total.first_drops[reasons[0][0]]
    summary = f"No rows were made: {listed}. All are listed in {folder}/dropped."
    return "\n".join((summary, f"For example, {example}", *advice(total.counts["programs"])))
