"""A corpus of a translator's mistakes, with the pseudocode of each line."""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from ...compiler import Compiler, CompilerFailedError, Toolchain
from ...files.folder import Folder
from ...pipeline.build.filters import split_of
from ...pipeline.build.pairs import write_manifest
from ...pipeline.build.units import encode_shard
from ...pipeline.corpus import Settings
from ...schemas import Example, Program, RepairforgeError
from ...schemas.columns import to_table
from ...schemas.manifest import Manifest, Shard
from ..inputs.candidates import Translated, read_translations
from ..inputs.spoc import Place
from .mistakes import Mistakes

_PROGRAMS_PER_UNIT = 500


def translator_corpus(
    table: Place,
    candidates: Place,
    out: Place,
    *,
    variants: int = 48,
    seed: int = 0,
    split: tuple[float, float, float] = (95, 5, 0),
    toolchain: Toolchain | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Manifest:
    """Try `variants` mixes of candidates and gold lines a program, and keep those that fail."""
    Settings(variants=variants, split=split)  # It checks them.
    folder = Folder.at(out)
    if folder.exists() and folder.entries():
        raise RepairforgeError(f"{folder} is not empty. Choose another --out.")
    programs, skipped = read_translations(table, candidates)
    fates, shards = +Counter(no_candidates=len(skipped)), list[Shard]()
    with Compiler(toolchain) as compiler:
        version, unit = compiler.driver("cpp").version, defaultdict[str, list[Example]](list)
        for done, translated in enumerate(programs, 1):
            fate, rows = _label(translated, compiler, Path(table).name, variants, seed)
            fates[fate] += 1
            for row in rows:
                problem = Program(id=row.program_id, code="", language="cpp", problem=row.problem)
                unit[split_of(problem, split)].append(row)
            while unit and (done % _PROGRAMS_PER_UNIT == 0 or done == len(programs)):
                name, rows = unit.popitem()
                shard, content = encode_shard(f"{name}-cpp-{len(shards):05d}", [to_table(rows)])
                folder.write(shard.path, content)
                shards.append(shard)
            progress(done, len(programs))
    if not shards:
        listed = ", ".join(f"{count:,} {fate}" for fate, count in fates.items())
        raise RepairforgeError(f"{table} gives no rows ({listed}).")
    settings = {"origin": "translator", "variants": variants, "seed": seed, "split": list(split)}
    return write_manifest(folder, shards, [version], fates, settings)


def _label(
    translated: Translated, compiler: Compiler, source: str, variants: int, seed: int
) -> tuple[str, list[Example]]:
    mistakes = Mistakes(translated, compiler, source)
    try:
        if not mistakes.gold_compiles():
            return "does_not_compile", []
        rows = mistakes.rows(variants, seed)
    except CompilerFailedError as failure:
        return failure.reason, []
    return "kept" if rows else "no_broken_variant", rows
