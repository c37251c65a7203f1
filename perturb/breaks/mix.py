"""Which share of the tasks each kind of break gets."""

import functools
import importlib
import pkgutil
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import tomlkit

from ...files import Place
from ...schemas import Language, RepairforgeError
from ..mix import check_version, check_weight
from . import modules
from .module import BreakModule

FORMAT_VERSION = 1
_LANGUAGES: tuple[Language, ...] = ("c", "cpp")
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
        if self.several > 1:
            raise RepairforgeError("`several` is a share, from 0 to 1.")
        if not isinstance(self.name, str):
            raise RepairforgeError("`name` must be text in quotes.")
        for language in _LANGUAGES:
            if not isinstance(self.weights(language), Mapping):
                raise RepairforgeError(f"`{language}` must be a table of weights.")
            known = [name for name, one in break_modules().items() if language in one.languages]
            for name, weight in self.weights(language).items():
                check_weight(f"{language}.{name}", weight)
                if name not in known:
                    hint = "".join(
                        f" Did you mean {one}?" for one in get_close_matches(name, known, 1)
                    )
                    raise RepairforgeError(
                        f"`{name}` is not a kind of break in [{language}].{hint}"
                    )
        if not any(map(self.shares, _LANGUAGES)):
            raise RepairforgeError("Give a kind of break a weight above 0, under [c] or [cpp].")

    def weights(self, language: Language) -> Mapping[str, float]:
        return self.c if language == "c" else self.cpp

    def shares(self, language: Language) -> dict[str, float]:
        weights = self.weights(language)
        total = sum(weights.values())
        return {name: one / total for name, one in sorted(weights.items()) if one}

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


def by_family(amounts: Mapping[str, float]) -> dict[str, float]:
    """The sums of the modules' amounts."""
    sums = defaultdict[str, float](float)
    for name, amount in amounts.items():
        sums[break_modules()[name].family] += amount
    return dict(sums)


def load_break_mix(name: Place = "builds") -> BreakMix:
    """A shipped mix by its name, or a TOML file."""
    path = Path(name) if Path(name).is_file() else _SHIPPED / f"{name}.toml"
    if not path.is_file():
        raise RepairforgeError(f"{name} is neither a file nor the mix `builds`.")
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise RepairforgeError(f"{name} is not in UTF-8. Save it so.") from None
    except tomllib.TOMLDecodeError as error:
        raise RepairforgeError(f"{name} is not TOML: {error}.") from None
    return break_mix_from({"name": path.stem, **stored}, str(name))


def break_mix_from(stored: Any, label: str) -> BreakMix:
    """From a file's table, or from what `describe` gave. `label` is for messages."""
    if not isinstance(stored, dict):
        raise RepairforgeError(f"{label} is not a mix of breaks.")
    fields = {"name": "mix", "c": {}, "cpp": {}, **stored}
    try:
        check_version(fields.pop("format_version", FORMAT_VERSION), FORMAT_VERSION)
        if "weights" in fields:
            raise RepairforgeError(
                "It is a mix for `corpus`. `calibrate --tasks` fits one for tasks."
            )
        if unknown := sorted(fields.keys() - {"name", "c", "cpp", "several"}):
            raise RepairforgeError(
                f"It has `{unknown[0]}`. A mix has name, several, [c] and [cpp]."
            )
        return BreakMix(**fields)
    except RepairforgeError as error:
        raise RepairforgeError(f"{label}: {error}") from None


def format_break_mix(mix: BreakMix, comments: Sequence[str] = ()) -> str:
    """The text of a mix file."""
    head = "".join(f"# {comment}\n" for comment in comments)
    tables = {language: dict(sorted(mix.weights(language).items())) for language in _LANGUAGES}
    stored = {"format_version": FORMAT_VERSION, "name": mix.name, "several": mix.several}
    return head + tomlkit.dumps(stored | tables)
