"""Mixes as TOML files: the shipped ones, and the user's."""

import difflib
import os
import re
import tomllib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import tomlkit

from ..files.folder import Folder
from ..schemas import Action, RepairforgeError
from .mix import Mix, Weights, check_version, check_weight
from .module import Module
from .registry import find_module, module_names

FORMAT_VERSION = 1
_FOLDER = Path(__file__).with_name("mixes")
SHIPPED = tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))
_KEYS = ("format_version", "name", "fair", "edits", "weights", "cpp_weights")
_ABOUT_TABLES = {
    "weights": "How often each action is drawn. Only ratios count.",
    "cpp_weights": "For C++ programs, these lines stand in for those above.",
}
_MOST_BYTES = 1 << 20


def load_mix(name_or_path: str | os.PathLike[str], modules: Iterable[type[Module]] = ()) -> Mix:
    """A shipped mix, or the one in a file, which may name `modules` beside the installed ones."""
    place = os.fspath(name_or_path)
    content = _read(str(_FOLDER / f"{place}.toml") if name_or_path in SHIPPED else place)
    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
        return _to_mix(table, name_for(place), {module.name: module for module in modules})
    except UnicodeDecodeError:
        raise RepairforgeError(f"{place} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise RepairforgeError(f"{place} is not valid TOML: {error}.") from None
    except RepairforgeError as error:
        raise RepairforgeError(f"{place}: {error}") from None


def format_mix(mix: Mix, comments: Sequence[str] = ()) -> str:
    """The text of a mix file. Each module's line says what the module does."""
    document = tomlkit.document()
    for comment in comments:
        document.add(tomlkit.comment(_one_line(comment)))
    document.update(format_version=FORMAT_VERSION, name=mix.name)
    if mix.fair:
        document["fair"] = tomlkit.item(True).comment("No give-aways and no guesses.")
    edits = tomlkit.table()
    edits.comment("How often a variant has so many edits.")
    edits.update({str(count): weight for count, weight in mix.edits.items()})
    document["edits"] = edits
    for key, weights in mix.tables.items():
        table = tomlkit.table()
        table.comment(_ABOUT_TABLES[key])
        for module, actions in weights.items():
            line = tomlkit.inline_table()
            line.update(actions)
            summary = _one_line(module.summary()) if key == "weights" else ""
            table[module.name] = line.comment(summary) if summary else line
        document[key] = table
    return tomlkit.dumps(document)


def name_for(place: str) -> str:
    """The name of a mix whose file gives it none."""
    return re.sub(r"[^\w.+-]+", "-", PurePath(place).stem).strip(".+-")[:64] or "mix"


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _read(place: str) -> bytes:
    parent, _, name = place.rpartition("/")
    try:
        with Folder.at(parent).open(name) if "://" in place else open(place, "rb") as file:
            content: bytes = file.read(_MOST_BYTES + 1)
    except (FileNotFoundError, IsADirectoryError):
        raise RepairforgeError(
            f"There is no mix named {place!r}, and no such file. "
            f"Name a mix file, or choose from: {', '.join(SHIPPED)}."
        ) from None
    if len(content) > _MOST_BYTES:
        raise RepairforgeError(f"{place} is over 1 MiB, so it is not a mix. Name a mix file.")
    return content


def _to_mix(table: dict[str, Any], name: str, own: dict[str, type[Module]]) -> Mix:
    check_version(table.get("format_version", FORMAT_VERSION), FORMAT_VERSION)
    for key in table:
        if key not in _KEYS:
            raise _unknown("", key, _KEYS, f"The keys are: {', '.join(_KEYS)}.")
    mix = Mix(
        name=table.get("name", name),
        weights=_weights(table, "weights", own),
        fair=table.get("fair", False),
        cpp_weights=_weights(table, "cpp_weights", own) if "cpp_weights" in table else {},
    )
    for module in mix.cpp_weights:
        if module not in mix.weights:
            raise RepairforgeError(f"`cpp_weights.{module.name}` needs a line in `weights` too.")
    if "edits" not in table:
        return mix
    counts = _section(table, "edits").items()
    edits: Any = {int(n) if re.fullmatch(r"[1-9][0-9]?", n) else n: w for n, w in counts}
    return replace(mix, edits=edits)


def _weights(table: dict[str, Any], key: str, own: dict[str, type[Module]]) -> Weights:
    weights = {}
    for name, given in _section(table, key).items():
        if not (module := own.get(name) or find_module(name)):
            cure = "Name a built-in module, or install the package that offers this one."
            raise _unknown(f"{key}.", name, [*own, *module_names()], cure)
        weights[module] = _by_action(f"{key}.{name}", module, given)
    return weights


def _section(table: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(section := table.get(key), dict):
        raise RepairforgeError(f"`{key}` must be a table. Write [{key}] with its lines below.")
    return section


def _by_action(key: str, module: type[Module], given: Any) -> dict[Action, float]:
    if isinstance(given, dict):
        return given
    whole = check_weight(key, given)
    return {action: whole / len(module.actions()) for action in module.actions()}


def _unknown(prefix: str, key: str, known: Collection[str], cure: str) -> RepairforgeError:
    if near := difflib.get_close_matches(key.lower(), known, 1, 0.75):
        cure = f"Did you mean `{near[0]}`?"
    return RepairforgeError(f"`{prefix}{key}` is an unknown key. {cure}")
