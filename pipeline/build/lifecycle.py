"""Starts, resumes and finishes an output folder."""

import json
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import pyarrow.parquet as pq

from ...files.corpus import Corpus
from ...files.folder import Folder
from ...schemas import SPLITS, RepairforgeError
from ...schemas.manifest import CONTEXT, MANIFEST, WORK, Manifest
from .advice import advice
from .card import UNFINISHED_CARD, render_card
from .coverage import CONTEXTS, count_coverage
from .units import Tally
from .workspace import Workspace

_RUN, _CARD = f"{WORK}/run.json", "README.md"
# Marks a folder as ours, but as holding nothing that a later run has to respect.
_NOTHING_TO_RESUME = None
_CHANGES_NO_ROW = ("sandbox",)
_STAGES = ("input", "programs", "declarations", "compile_path", "confinement", "variants", "rows")


def begin(
    workspace: Workspace,
    settings: dict[str, Any],
    inputs: dict[str, list[dict[str, str]]],
    compilers: Sequence[str],
    *,
    overwrite: bool,
) -> Manifest | None:
    """Ready the folder for this run. If it already holds the finished result, return that."""
    folder = workspace.folder
    run = {"settings": settings, "inputs": inputs, "repairforge": version("repairforge")}
    run = json.loads(json.dumps(run | {"compilers": compilers}))
    is_finished, is_begun = folder.exists(MANIFEST), folder.exists(_RUN)
    if is_finished and not overwrite:
        manifest = Corpus(folder.url).manifest
        _require_same(folder, run | {"settings": manifest.settings, "inputs": manifest.inputs}, run)
        folder.remove(WORK)
        return manifest
    if is_begun and not overwrite and (stored := folder.read_json(_RUN)):
        _require_same(folder, stored, run)
        # The manifest says that there was a sandbox only if no part of the work went without.
        if stored["settings"]["sandbox"] and not settings["sandbox"]:
            workspace.write_json(_RUN, run)
        return None
    if is_finished:
        Corpus(folder.url)  # Only a corpus is ever overwritten.
    elif not is_begun and any(_is_foreign(name) for name in folder.entries()):
        raise RepairforgeError(f"{folder} is not empty and is not a corpus. Choose another --out.")
    workspace.write_json(_RUN, _NOTHING_TO_RESUME)
    working_files = (f"{WORK}/{key}" for key in folder.entries(WORK))
    for name in (MANIFEST, "data", "dropped", CONTEXT, *working_files):
        if name != _RUN:
            folder.remove(name)
    workspace.write(_CARD, UNFINISHED_CARD.encode())
    workspace.write_json(_RUN, run)
    return None


def finish(workspace: Workspace) -> Manifest:
    """Sum the units' counts, write the card and the manifest, and remove the working files."""
    folder, done, total = workspace.folder, workspace.done(), Tally()
    if missing := set(workspace.plan() or ()) - done:
        raise RepairforgeError(f"{len(missing)} units were not built. Run the same command again.")
    for tally in workspace.tallies(done):
        total.add(tally)
    records, accounted = total.counts["input"]["records"], total.counts["programs"].total()
    if records != accounted:
        raise RepairforgeError(
            f"{records} records were read but {accounted} accounted for: a source changed "
            "while it was being read. Run again with --overwrite."
        )
    if not total.shards:
        workspace.write_json(_RUN, _NOTHING_TO_RESUME)
        raise RepairforgeError(_why_nothing_was_kept(total, folder))
    counts = {stage: dict(total.counts[stage].most_common()) for stage in _STAGES}
    rows = {split: sum(one.rows for one in total.shards if one.split == split) for split in SPLITS}
    run = folder.read_json(_RUN) | {"compilers": sorted(total.compilers)}
    if folder.exists(CONTEXTS):
        run["inputs"]["context"] = folder.read_json(CONTEXTS)
    manifest = Manifest(
        **run,
        counts=counts | count_coverage(folder) | {"splits": rows},
        licenses=dict(total.counts["licenses"].most_common()),
        shards=total.shards,
    )
    workspace.write(_CARD, render_card(manifest, _first_row(folder, manifest)).encode())
    workspace.write_json(MANIFEST, manifest.to_json())
    folder.remove(WORK)
    return manifest


def _first_row(folder: Folder, manifest: Manifest) -> dict[str, Any]:
    """A short row for the card, from the training split if there is one."""
    shard = min(manifest.shards, key=lambda one: one.split != "train")
    with folder.open(shard.path) as stream:
        rows: list[dict[str, Any]] = next(pq.ParquetFile(stream).iter_batches(200)).to_pylist()
    return min(rows, key=lambda row: (len(row["edits"]), len(row["broken_code"])))


def _is_foreign(name: str) -> bool:
    return name != WORK and not name.startswith(".")


def _require_same(folder: Folder, stored: Mapping[str, Any], run: Mapping[str, Any]) -> None:
    old, new = stored["settings"], run["settings"]
    changed = [name for name in old if old[name] != new.get(name) and name not in _CHANGES_NO_ROW]
    changes = [_change(name, old[name], new.get(name)) for name in changed]
    for kind, listed in run["inputs"].items():
        before = stored["inputs"].get(kind, [])
        names = {one["name"] for one in before + listed if (one in before) != (one in listed)}
        changes += [f"the input {name} was added, changed or removed" for name in sorted(names)]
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
    if name == "mix":
        if old["name"] == new["name"]:
            return f"the mix {old['name']} had other weights"
        old, new = old["name"], new["name"]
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
