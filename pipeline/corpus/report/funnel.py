"""From records to rows: what each stage took in, passed on, and dropped."""

from collections.abc import Mapping
from typing import NamedTuple

from ....schemas import SPLITS, RepairforgeError
from ....schemas.manifest import Manifest

_PROGRAMS = {
    "kept": "compiled, and gave rows",
    "duplicate": "the same tokens as another program",
    "near_duplicate": "a copy with small changes",
    "excluded": "like a program of --exclude",
    "too_many_lines": "longer than --max-lines",
    "too_large": "larger than --max-bytes",
    "does_not_compile": "failed before any edit",
    "not_accepted": "rejected by its judge",
    "other_language": "neither C nor C++",
    "malformed": "could not be read",
    "not_utf8": "not UTF-8 text",
    "empty": "holds no code",
    "line_directive": "#line would falsify line numbers",
    "private": "in a file that git ignores or the build generates",
    "private_value": "needs a value that is kept private",
    "generated": "written by a tool",
    "vendored": "another project's file",
    "unused_header": "a header that no source includes",
    "bad_project": "its project could not be read",
    "no_broken_variant": "no variant gave a row",
    "no_fix": "not a pair, under --pairs",
    "compiles": "a pair whose broken program has no error",
    "fix_does_not_compile": "a pair whose fix fails too",
    "too_many_changes": "a pair whose fix is another program",
    "no_single_line_cause": "no one line of its fix gets past the error",
}
_KEPT = ("kept", "kept_in_part")
_VARIANTS = {
    "kept": "repaired line by line until it compiled",
    "kept_in_part": "its first repairs gave rows",
    "compiles": "the edits broke nothing",
    "duplicate": "drawn before",
    "no_edit_applies": "no module found a place",
    "error_has_no_line": "the compiler gave it no place",
    "no_single_line_cause": "no one line changes the error",
}


class FunnelRow(NamedTuple):
    name: str
    number: int
    meaning: str
    is_kept: bool


class Stage(NamedTuple):
    """It took in `total` of `unit`."""

    unit: str
    total: int
    outcomes: list[FunnelRow]


def funnel(manifest: Manifest) -> list[Stage]:
    rows = {
        split: sum(one.rows for one in manifest.shards if one.split == split) for split in SPLITS
    }
    rows["duplicate"] = counts_of(manifest, "rows").get("duplicate", 0)
    stages = [
        stage_of("programs read", counts_of(manifest, "programs"), _PROGRAMS, ("kept",)),
        stage_of("real pairs", counts_of(manifest, "pairs"), _VARIANTS, _KEPT),
        stage_of("variants drawn", counts_of(manifest, "variants"), _VARIANTS, _KEPT),
        stage_of("rows made", rows, {"duplicate": "another variant's repairs led there"}, SPLITS),
    ]
    return [stage for stage in stages if stage.total]


def counts_of(manifest: Manifest, stage: str) -> dict[str, int]:
    counts = manifest.counts.get(stage, {}) if isinstance(manifest.counts, dict) else None
    if not isinstance(counts, dict) or not all(type(one) is int for one in counts.values()):
        raise RepairforgeError(f"The manifest's counts of {stage} are damaged.")
    return counts


def stage_of(
    unit: str, counts: Mapping[str, int], meanings: Mapping[str, str], kept: tuple[str, ...]
) -> Stage:
    outcomes = [
        FunnelRow(name.replace("_", " "), count, meanings.get(name, ""), name in kept)
        for name, count in counts.items()
        if count
    ]
    outcomes.sort(key=lambda one: (not one.is_kept, -one.number))
    return Stage(unit, sum(counts.values()), outcomes)
