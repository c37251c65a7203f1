"""How often each kind of change is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..schemas import Action, RepairforgeError
from .module import Module
from .modules import BUILT_IN

_SHARES = {
    "paper": (0.30, 0.50, 0.15, 0.05),
    "released": (0.30, 0.15, 0.50, 0.05),
}


@dataclass(frozen=True, kw_only=True)
class Mix:
    """Relative weights by module and action, and by the number of edits in a variant."""

    name: str
    weights: Mapping[type[Module], Mapping[Action, float]]
    edits: Mapping[int, float]

    def describe(self) -> dict[str, object]:
        """The mix as a manifest records it."""
        weights = {module.name: dict(actions) for module, actions in self.weights.items()}
        edits = {str(count): weight for count, weight in self.edits.items()}
        return {"name": self.name, "weights": weights, "edits": edits}


def load_mix(name: str) -> Mix:
    """A shipped mix."""
    if name not in _SHARES:
        raise RepairforgeError(
            f"There is no mix named {name!r}. Choose from: {', '.join(_SHARES)}."
        )
    weights = {
        module: dict.fromkeys(module.actions(), share)
        for module, share in zip(BUILT_IN, _SHARES[name], strict=False)
    }
    return Mix(name=name, weights=weights, edits=dict.fromkeys(range(1, 6), 1.0))
