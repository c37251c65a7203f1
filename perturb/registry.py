"""Modules by name: the built-in ones, and those that installed packages offer."""

import importlib
import pkgutil
from importlib.metadata import entry_points

from ..schemas import RepairforgeError
from . import modules
from .module import Module

ENTRY_POINTS = "repairforge.modules"
BUILT_IN = tuple(sorted(found.name for found in pkgutil.iter_modules(modules.__path__)))


def module_names() -> list[str]:
    return [*BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names)]


def find_module(name: str) -> type[Module] | None:
    """Only the module that is asked for is imported."""
    if name in BUILT_IN:
        file = importlib.import_module(f"{modules.__name__}.{name}")
        built_in: type[Module] = getattr(file, name.title().replace("_", ""))
        return built_in
    for entry in entry_points(group=ENTRY_POINTS, name=name):
        try:
            found = entry.load()
        except (ImportError, AttributeError, SyntaxError) as error:
            raise RepairforgeError(
                f"The module {name} ({entry.value}) cannot be loaded: {error}\n"
                "Mend or reinstall the package that offers it."
            ) from None
        is_named = getattr(found, "name", None) == name
        if isinstance(found, type) and issubclass(found, Module) and is_named:
            return found
        raise RepairforgeError(f"{entry.value} must be a subclass of Module with name = {name!r}.")
    return None
