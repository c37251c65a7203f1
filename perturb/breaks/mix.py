"""Which share of the tasks each kind of break gets."""

import functools
import importlib
import pkgutil
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...files import Place
from ...schemas import Language, RepairforgeError
from ..mix import check_weight
from . import modules
from .module import BreakModule

FORMAT_VERSION = 1
_SHIPPED = Path(__file__).with_name("mixes")


@dataclass(frozen=True, kw_only=True)
class BreakMix:
    """`c` and `cpp` have each module's relative share. `several` is the share with two causes."""

    name: str
    c: Mapping[str, float]
    cpp: Mapping[str, float]
    several: float = 0.2

    def __post_init__(self) -> None:
        check_weight("several", self.several)
        for language in ("c", "cpp"):
            for name, weight in getattr(self, language).items():
                check_weight(f"{language}.{name}", weight)
                if name not in break_modules() or language not in break_modules()[name].languages:
                    raise RepairforgeError(f"`{language}.{name}` is not a kind of break.")

    def shares(self, language: Language) -> dict[str, float]:
        weights = self.c if language == "c" else self.cpp
        return {name: one / sum(weights.values()) for name, one in sorted(weights.items()) if one}

    def describe(self) -> dict[str, Any]:
        return asdict(self)


@functools.cache
def break_modules() -> dict[str, type[BreakModule]]:
    for file in pkgutil.iter_modules(modules.__path__):
        importlib.import_module(f"{modules.__name__}.{file.name}")
    found, waiting = {}, BreakModule.__subclasses__()
    while waiting:
        waiting += (module := waiting.pop()).__subclasses__()
        if "name" in vars(module):
            found[module.name] = module
    return found


def load_break_mix(name: Place = "builds") -> BreakMix:
    """A shipped mix by its name, or a TOML file."""
    path = Path(name) if Path(name).is_file() else _SHIPPED / f"{Path(name).name}.toml"
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if (version := stored.pop("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
            raise RepairforgeError(f"{name} has format version {version}. Upgrade repairforge.")
        return BreakMix(**{"name": path.stem, "c": {}, "cpp": {}, **stored})
    except FileNotFoundError:
        raise RepairforgeError(f"{name} is neither a file nor the mix `builds`.") from None
    except (AttributeError, TypeError, ValueError) as error:
        raise RepairforgeError(f"{name} is not a mix of breaks: {error}.") from None
