"""How often each kind of change is drawn."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..schemas import Action, Language, RepairforgeError
from .module import Module

MOST_EDITS = 50
_MOST_WEIGHT = 1e15
Weights = Mapping[type[Module], Mapping[Action, float]]


@dataclass(frozen=True, kw_only=True)
class Mix:
    """Relative weights by module and action, and by the number of edits in a variant.

    A `fair` mix leaves out the changes that spacing or a comment would give away, and those that
    lose a value or a name that nothing else in the program tells. It makes one mistake to a line.

    In C++, a module of `weights` that is also in `cpp_weights` has those weights instead.
    """

    name: str
    weights: Weights
    edits: Mapping[int, float] = field(default_factory=lambda: dict.fromkeys(range(1, 6), 1.0))
    fair: bool = False
    cpp_weights: Weights = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not re.fullmatch(r"\w[\w.+-]{0,63}", self.name):
            raise RepairforgeError("`name` must be one word, such as my-course, and not a path.")
        if not isinstance(self.fair, bool):
            raise RepairforgeError("`fair` must be true or false, unquoted.")
        for key, weights in self.tables.items():
            _check_modules(key, weights)
        if not any(any(actions.values()) for actions in self.weights.values()):
            names = [module.name for module in self.weights]
            which = f" ({', '.join(names)})" if 0 < len(names) <= 8 else ""
            raise RepairforgeError(f"All of `weights` are zero{which}. Give one a weight above 0.")
        for count, weight in self.edits.items():
            if type(count) is not int or not 1 <= count <= MOST_EDITS:
                raise RepairforgeError(
                    f"`edits.{count}` is not a number of edits. Use 1 to {MOST_EDITS}."
                )
            check_weight(f"edits.{count}", weight)
        if not any(self.edits.values()):
            raise RepairforgeError("All of `edits` are zero. Give one a weight above 0.")

    @property
    def tables(self) -> dict[str, Weights]:
        """The tables of weights that it has, by their names in a mix file."""
        tables = {"weights": self.weights, "cpp_weights": self.cpp_weights}
        return {key: weights for key, weights in tables.items() if weights}

    def weights_for(self, language: Language) -> Weights:
        """The modules that apply to a language, with their weights in it."""
        own = self.cpp_weights if language == "cpp" else {}
        applying = (module for module in self.weights if language in module.languages)
        return {module: own.get(module, self.weights[module]) for module in applying}

    def describe(self) -> dict[str, object]:
        """The mix as a manifest records it."""
        described: dict[str, object] = {"name": self.name}
        for key, weights in self.tables.items():
            described[key] = {module.name: dict(actions) for module, actions in weights.items()}
        described["edits"] = {str(count): weight for count, weight in self.edits.items()}
        return {**described, "fair": True} if self.fair else described


def _check_modules(key: str, weights: Weights) -> None:
    names: list[str] = []
    for module, actions in weights.items():
        if not (name := getattr(module, "name", "")) or name in names:
            raise RepairforgeError(f"{module!r} needs a `name` that no other module has.")
        names.append(name)
        for action, weight in actions.items():
            if action not in module.actions():
                raise RepairforgeError(
                    f"`{key}.{name}.{action}` is an unknown key. "
                    f"The actions of {name} are: {', '.join(module.actions())}."
                )
            check_weight(f"{key}.{name}.{action}", weight)


def check_version(version: object, newest: int) -> None:
    if not isinstance(version, int) or version < 1:
        raise RepairforgeError(f"`format_version` is {version!r}. Write {newest}, unquoted.")
    if version > newest:
        raise RepairforgeError(
            f"`format_version` is {version}, and this release reads {newest}. Upgrade repairforge."
        )


def check_weight(key: str, weight: object) -> float:
    if isinstance(weight, bool) or not isinstance(weight, int | float):
        raise RepairforgeError(f"`{key}` is not a number. Write a weight such as 0.3, unquoted.")
    if not 0 <= weight <= _MOST_WEIGHT:
        raise RepairforgeError(f"`{key}` is {weight}. Use a weight from 0 to {_MOST_WEIGHT:g}.")
    return weight
