"""What decides a model and its training, and the presets. Importing this needs no torch."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args

from ..schemas import RepairforgeError

Graph = Literal["full", "code", "feedback", "complete", "none"]
Encoder = Literal["lstm", "transformer"]

# A checkpoint may be a stranger's, and must not be able to ask for any amount of memory.
_MODEL_LIMITS = {
    "width": (8, 1024),
    "position_width": (2, 1024),
    "layers": (1, 16),
    "graph_layers": (1, 8),
    "line_layers": (1, 8),
    "heads": (1, 32),
    "words": (256, 50_000),
    "window": (64, 4096),
    "dropout": (0, 0.9),
}
_TRAINING_LIMITS = {
    "steps": (1, math.inf),
    "batch_size": (1, 1 << 16),
    "learning_rate": (1e-9, 1),
    "weight_decay": (0, 1),
    "clip": (1e-9, math.inf),
    "hide_names": (0, 1),
    "seed": (0, 2**32 - 1),
}


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    """The defaults are the paper's section 4.2. docs/training.md explains each setting."""

    encoder: Encoder = "lstm"
    width: int = 200
    position_width: int = 100
    layers: int = 3
    graph_layers: int = 2
    line_layers: int = 2
    heads: int = 1
    dropout: float = 0.3
    residual: bool = False
    message: bool = True
    graph: Graph = "full"
    edits: bool = False
    hints: bool = False
    scopes: bool = False
    notes: bool = False
    pseudocode: bool = False
    words: int = 5000
    window: int = 2048

    def __post_init__(self) -> None:
        _check(self, _MODEL_LIMITS)
        if self.width % (2 * self.heads) or self.position_width % 2:
            raise RepairforgeError(
                "width must be a multiple of twice the heads, and position_width must be even."
            )
        if self.scopes and not self.hints:
            raise RepairforgeError("scopes is one of the hints, so it needs hints=true.")


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """`batch_size` is for each process. The defaults are the paper's, which states no `steps`."""

    steps: int = 150_000
    batch_size: int = 25
    learning_rate: float = 1e-4
    anneal: bool = False
    weight_decay: float = 0.0
    clip: float = 1.0
    hide_names: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        _check(self, _TRAINING_LIMITS)

    def rate_at(self, step: int) -> float:
        """With `anneal`, the rate climbs for a twentieth of the run and then falls to zero."""
        if not self.anneal:
            return self.learning_rate
        done = (step + 0.5) / self.steps
        return self.learning_rate * min(20 * done, 1, (1 - done) / 0.7)


@dataclass(frozen=True)
class Preset:
    model: ModelSettings
    training: TrainingSettings

    def changed(self, **changes: Any) -> "Preset":
        """The preset with any settings of the model or of the training replaced."""
        model, training = vars(self.model), vars(self.training)
        require_known(changes)
        return Preset(
            replace(self.model, **{name: changes[name] for name in changes.keys() & model}),
            replace(self.training, **{name: changes[name] for name in changes.keys() & training}),
        )


def require_known(names: Iterable[str]) -> None:
    known = [field.name for kind in (ModelSettings, TrainingSettings) for field in fields(kind)]
    if unknown := set(names).difference(known):
        raise RepairforgeError(
            f"There is no setting {min(unknown)}. Choose from: {', '.join(known)}."
        )


def _check(settings: Any, limits: dict[str, Any]) -> None:
    for field in fields(settings):
        value = getattr(settings, field.name)
        if choices := get_args(field.type):
            is_valid, wanted = value in choices, f"one of {', '.join(choices)}"
        elif field.type is bool:
            is_valid, wanted = isinstance(value, bool), "true or false"
        else:
            least, most = limits[field.name]
            is_valid = type(value) in (int, field.type) and least <= value <= most
            wanted = "a whole number" if field.type is int else "a number"
            wanted += f" from {least}" + (f" to {most}" if most < math.inf else " up")
        if not is_valid:
            raise RepairforgeError(f"{field.name} must be {wanted}, not {value!r}.")


_PAPER = Preset(ModelSettings(), TrainingSettings())
_SMALL = _PAPER.changed(
    width=96, position_width=32, layers=1, graph_layers=1, line_layers=1, heads=2, dropout=0.0,
    residual=True, edits=True, hints=True, words=1000, window=768,
    steps=1500, batch_size=32, learning_rate=4e-3, anneal=True, weight_decay=0.01, hide_names=0.15,
)  # fmt: skip
PRESETS = {
    "paper": _PAPER,
    "small": _SMALL,
    "debug": _SMALL.changed(width=64, steps=300, batch_size=10, learning_rate=0.01, hide_names=0),
    "large": _SMALL.changed(
        encoder="transformer", width=192, layers=6, graph_layers=2, heads=6, words=1200,
        steps=12_000, batch_size=256, learning_rate=2e-3, weight_decay=0.1,
    ),
}  # fmt: skip


def load_preset(name: str) -> Preset:
    if name not in PRESETS:
        raise RepairforgeError(f"There is no preset {name}. Choose from: {', '.join(PRESETS)}.")
    return PRESETS[name]
