"""A file of real pairs as a corpus to train on."""

from ...compiler import Toolchain
from ...files import Place
from ...schemas.manifest import Manifest
from ..build.settings import Settings
from ..sources import ReadOptions
from .run import build_corpus

_MOST_LINES = 10_000


def corpus_from_pairs(source: Place, out: Place, toolchain: Toolchain | None = None) -> Manifest:
    """`repairforge corpus --pairs` in this process, with no test split and long programs kept."""
    settings = Settings(
        split=(95, 5, 0),
        max_lines=_MOST_LINES,
        reading=ReadOptions(pairs=True),
        toolchain=toolchain or Toolchain(),
    )
    manifest = build_corpus([source], out, settings, workers=1)
    assert manifest is not None  # Only a dry run gives none.
    return manifest
