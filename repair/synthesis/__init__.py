"""Programs from pseudocode: a search over a translator's candidates, with repair inside it."""

from .attempts import RunOptions
from .batch import SearchOptions, Synthesis, synthesize
from .scores import Success, SynthesisScores, score_synthesis

__all__ = [
    "RunOptions",
    "SearchOptions",
    "Success",
    "Synthesis",
    "SynthesisScores",
    "score_synthesis",
    "synthesize",
]
