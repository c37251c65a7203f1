"""A corpus of a translator's mistakes, with the pseudocode of each line."""

from collections.abc import Iterator
from pathlib import Path

from ....compiler import Compiler, Toolchain
from ....files import Place, Progress
from ....files.folder import Folder
from ....pipeline.build.settings import Settings
from ....pipeline.build.training_corpus import ProgramRows, listed_fates, write_training_corpus
from ....schemas import RepairforgeError
from ....schemas.manifest import Manifest
from ..inputs.candidates import read_translations
from .mistakes import label_translation


def translator_corpus(
    table: Place,
    candidates: Place,
    out: Place,
    *,
    variants: int = 48,
    seed: int = 0,
    split: tuple[float, float, float] = (95, 5, 0),
    toolchain: Toolchain | None = None,
    progress: Progress = lambda done, total: None,
    encoding: str = "utf-8",
) -> Manifest:
    """Try `variants` mixes of candidates and gold lines a program, and keep those that fail."""
    Settings(variants=variants, split=split)  # Raises if either is invalid.
    programs, skipped = read_translations(table, candidates, encoding)

    def label_all(compiler: Compiler) -> Iterator[ProgramRows]:
        yield from (ProgramRows("no_candidates") for _ in skipped)
        for done, translated in enumerate(programs, 1):
            yield label_translation(translated, compiler, Path(table).name, variants, seed, split)
            progress(done, len(programs))

    settings = {"origin": "translator", "variants": variants, "seed": seed, "split": list(split)}
    with Compiler(toolchain) as compiler:
        manifest = write_training_corpus(Folder.at(out), label_all(compiler), settings)
    if not manifest.shards:
        raise RepairforgeError(f"{table} gives no rows ({listed_fates(manifest)}).")
    return manifest
