"""What `repairforge corpus` prints when it has finished."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING

from .output import say, size_of

if TYPE_CHECKING:
    from ..schemas import Drop
    from ..schemas.manifest import Manifest

_UNREADABLE = ("malformed", "too_large")
_REFUSED = ("bad_project", "refused_entry", "missing_file")
_MOST_NAMED, _MOST_ENTRIES_NAMED = 5, 20


def summarize(manifest: "Manifest", out: str) -> None:
    from ..pipeline.build.advice import advice
    from ..pipeline.build.card import split_note

    counts = manifest.counts
    size = size_of(sum(shard.bytes for shard in manifest.shards))
    print(f"{out}: {manifest.rows:,} rows in {len(manifest.shards):,} shards, {size}")
    print(f"  rows      {listed(counts['splits'])}; {counts['rows']['duplicate']:,} duplicate")
    print(f"  programs  {counts['input']['records']:,} read: {listed(counts['programs'])}")
    for stage, verb in (("pairs", "gave real rows"), ("variants", "drawn")):
        if fates := counts.get(stage):
            print(f"  {stage:9} {sum(fates.values()):,} {verb}: {listed(fates)}")
    for stage in ("files", "functions", "macros", "lines"):
        if outcomes := counts.get(stage):
            print(f"  {stage:9} {sum(outcomes.values()):,} in projects: {listed(outcomes)}")
    if ignored := counts["input"].get("ignored_files"):
        print(f"  files     {ignored:,} ignored, as holding no programs")
    if damaged := counts["input"].get("not_utf8"):
        print(
            f"{damaged:,} kept programs have U+FFFD for bytes that are not UTF-8; see --encoding."
        )
    for sentence in filter(None, (split_note(manifest), *advice(counts["programs"]))):
        print(sentence)
    if ignored or len(counts["programs"]) > 1:
        print(f"Each drop is in {out}/dropped, with its reason.")
    for fault in _faults(counts, out):
        say(fault)


def _faults(counts: Mapping[str, Mapping[str, int]], out: str) -> Iterator[str]:
    from ..files.folder import Folder
    from ..pipeline.build.coverage import NOTES, drops_in
    from ..pipeline.build.units import DROPS

    folder = Folder.at(out)
    kinds = (
        ("Could not read", _UNREADABLE, _MOST_NAMED),
        ("Left out", _REFUSED, _MOST_ENTRIES_NAMED),
        ("Could not compile", ("does_not_compile",) if "files" in counts else (), _MOST_NAMED),
    )
    for verb, reasons, most in kinds:
        count = sum(counts["programs"].get(reason, 0) for reason in reasons)
        drops = (one for one in drops_in(folder, DROPS) if one.reason in reasons)
        yield from (f"{verb} {one.message}" for one in islice(drops, min(count, most)))
    yield from islice(_each_note_once(drops_in(folder, NOTES)), _MOST_ENTRIES_NAMED)


def _each_note_once(notes: Iterable["Drop"]) -> Iterator[str]:
    first_files: dict[str, str] = {}
    files: Counter[str] = Counter()
    for note in notes:
        first_files.setdefault(note.message, note.id)
        files[note.message] += 1
    for message, file in first_files.items():
        others = f" and {files[message] - 1:,} more" if files[message] > 1 else ""
        yield f"For {file}{others}, {message}"


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items())
