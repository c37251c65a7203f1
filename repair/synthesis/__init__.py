"""Another name for `repairforge.synthesis`."""

from ...synthesis import (
    RunOptions,
    SearchOptions,
    Success,
    Synthesis,
    SynthesisScores,
    score_synthesis,
    synthesize,
)

__all__ = [
    "RunOptions",
    "SearchOptions",
    "Success",
    "Synthesis",
    "SynthesisScores",
    "score_synthesis",
    "synthesize",
]
