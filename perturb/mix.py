"""How often each kind of change is drawn."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..schemas import Action, RepairforgeError
from .module import Module

MOST_EDITS = 50
_MOST_WEIGHT = 1e15


@dataclass(frozen=True, kw_only=True)
class Mix:
    """Relative weights by module and action, and by the number of edits in a variant.

    A `fair` mix leaves out the changes that spacing or a comment would give away, and those that
    lose a value or a name that nothing else in the program tells. It makes one mistake to a line.
    """

    name: str
    weights: Mapping[type[Module], Mapping[Action, float]]
    edits: Mapping[int, float] = field(default_factory=lambda: dict.fromkeys(range(1, 6), 1.0))
    fair: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not re.fullmatch(r"\w[\w.+-]{0,63}", self.name):
            raise RepairforgeError("`name` must be one word, such as my-course, and not a path.")
        if not isinstance(self.fair, bool):
            raise RepairforgeError("`fair` must be true or false, unquoted.")
        self._check_modules()
        for count, weight in self.edits.items():
            if type(count) is not int or not 1 <= count <= MOST_EDITS:
                raise RepairforgeError(
                    f"`edits.{count}` is not a number of edits. Use 1 to {MOST_EDITS}."
                )
            check_weight(f"edits.{count}", weight)
        if not any(self.edits.values()):
            raise RepairforgeError("All of `edits` are zero. Give one a weight above 0.")

    def describe(self) -> dict[str, object]:
        """The mix as a manifest records it."""
        weights = {module.name: dict(actions) for module, actions in self.weights.items()}
        edits = {str(count): weight for count, weight in self.edits.items()}
        described = {"name": self.name, "weights": weights, "edits": edits}
        return {**described, "fair": True} if self.fair else {**described}

    def _check_modules(self) -> None:
        names: list[str] = []
        for module, actions in self.weights.items():
            if not (name := getattr(module, "name", "")) or name in names:
                raise RepairforgeError(f"{module!r} needs a `name` that no other module has.")
            names.append(name)
            for action, weight in actions.items():
                if action not in module.actions():
                    raise RepairforgeError(
                        f"`weights.{name}.{action}` is an unknown key. "
                        f"The actions of {name} are: {', '.join(module.actions())}."
                    )
                check_weight(f"weights.{name}.{action}", weight)
        if not any(any(actions.values()) for actions in self.weights.values()):
            which = f" ({', '.join(names)})" if 0 < len(names) <= 8 else ""
            raise RepairforgeError(f"All of `weights` are zero{which}. Give one a weight above 0.")


def check_weight(key: str, weight: object) -> float:
    if isinstance(weight, bool) or not isinstance(weight, int | float):
        raise RepairforgeError(f"`{key}` is not a number. Write a weight such as 0.3, unquoted.")
    if not 0 <= weight <= _MOST_WEIGHT:
        raise RepairforgeError(f"`{key}` is {weight}. Use a weight from 0 to {_MOST_WEIGHT:g}.")
    return weight
