"""Beam search over the line and its repair together."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..encoding.arrays import Arrays, collate
from ..encoding.examples import Example
from ..encoding.vocabulary import END, NAME, OTHER, START

# A repair that is this much less likely than a finished one, in nats, is not worth finishing.
_HOPELESS = 16
ENCODER_INPUTS = ("words", "lines", "cliques", "hints", "nodes", "line_lengths", "error_line")
ENCODER_OUTPUTS = ("blame", "token_states", "keys", "line_states")
DECODER_INPUTS = (*ENCODER_OUTPUTS[1:], "writes", "lines", "chosen", "previous", "hidden", "cell")
DECODER_OUTPUTS = ("chances", "next_hidden", "next_cell")


class Runtime(Protocol):
    """The network's two halves, for one example. `stages.py` says what goes in and comes out."""

    def encode(self, inputs: Arrays) -> Sequence[NDArray[Any]]: ...

    def decode(self, inputs: Arrays) -> Sequence[NDArray[Any]]: ...


class Hypothesis(NamedTuple):
    line: int
    actions: list[int]
    log_probability: float


def beam_search(runtime: Runtime, example: Example, width: int, steps: int) -> list[Hypothesis]:
    """The likeliest repairs that end within `steps` actions, best first."""
    known = {name: array.astype(np.int64) for name, array in collate([example]).items()}
    known |= zip(ENCODER_OUTPUTS, runtime.encode(known), strict=True)
    blame = known["blame"][0]
    beam = [Hypothesis(int(at) + 1, [START], float(blame[at])) for at in _best(blame, width)]
    hidden = cell = np.zeros((1, len(beam), known["keys"].shape[-1]), np.float32)
    finished: list[Hypothesis] = []
    for _ in range(steps):
        if not beam:
            break
        known["chosen"] = np.array([[one.line for one in beam]])
        known["previous"] = np.array([[one.actions[-1] for one in beam]])
        chances, hidden, cell = runtime.decode(known | {"hidden": hidden, "cell": cell})
        finished, beam, parents = _extend(finished, beam, chances[0], width)
        hidden, cell = hidden[:, parents], cell[:, parents]
    return finished


def _extend(
    finished: list[Hypothesis], beam: list[Hypothesis], chances: NDArray[Any], width: int
) -> tuple[list[Hypothesis], list[Hypothesis], list[int]]:
    """The `width` best after one more action: the ended ones, the rest, and their parents."""
    chances[:, [START, NAME, OTHER]] = 0  # They have no text.
    with np.errstate(divide="ignore"):
        totals = np.log(chances) + np.array([[one.log_probability] for one in beam])
    ranked: list[tuple[Hypothesis, int | None]] = [(one, None) for one in finished]
    for place in _best(totals.ravel(), width).tolist():
        parent, action = divmod(place, totals.shape[1])
        (line, actions, _), total = beam[parent], float(totals[parent, action])
        if action == END:
            ranked.append((Hypothesis(line, actions[1:], total), None))
        else:
            ranked.append((Hypothesis(line, [*actions, action], total), parent))
    ranked = sorted(ranked, key=lambda pair: -pair[0].log_probability)[:width]
    ended = [one for one, parent in ranked if parent is None]
    least = ended[0].log_probability - _HOPELESS if ended else -np.inf
    going = [(one, at) for one, at in ranked if at is not None and one.log_probability >= least]
    return ended, [one for one, _ in going], [parent for _, parent in going]


def _best(scores: NDArray[Any], count: int) -> NDArray[np.intp]:
    places = np.argpartition(-scores, min(count, len(scores)) - 1)[:count]
    return places.compress(np.isfinite(scores[places]))
