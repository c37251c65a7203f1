"""Prints an index of this interpreter's standard library, as JSON.

It runs as a script under `python -I -S`, where nothing but the standard library can be imported.
"""

import ast
import importlib
import inspect
import json
import pkgutil
import re
import sys
import sysconfig
import typing
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

# Programs, jokes and tests: importing one can print, or open a window or a browser.
_NOT_LIBRARIES = re.compile(
    r"(^|\.)(_|tests?$)|^(antigravity|this|idlelib|turtledemo|lib2to3|distutils|ensurepip"
    r"|encodings|pydoc_data|site-packages|dist-packages|config-)"
)
_FROM_IMPORT = re.compile(r"^[ \t>]*from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def _modules(names: list[str]) -> Iterator[tuple[str, ModuleType]]:
    for name in names:
        module = None
        with suppress(Exception):  # It is for another platform, or lacks a system library.
            module = None if _NOT_LIBRARIES.search(name) else importlib.import_module(name)
        if module:
            yield name, module
            children = pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}.")
            yield from _modules([child.name for child in children])


def _exports(module: ModuleType) -> dict[str, Any]:
    """Without `__all__`, what a module merely imported is not its own."""
    if hasattr(module, "__all__"):
        return {name: vars(module)[name] for name in module.__all__ if name in vars(module)}
    root = module.__name__.partition(".")[0]
    return {
        name: value
        for name, value in vars(module).items()
        if not name.startswith("_")
        and not inspect.ismodule(value)
        and (not callable(value) or root in str(getattr(value, "__module__", root)))
    }


def _describe(value: Any) -> dict[str, Any]:
    is_class = inspect.isclass(value)
    # `typing.Counter` and `collections.Counter` are one thing to a reader.
    origin = typing.get_origin(value) or value
    members = {*dir(value), *dir(type(value))}  # `dir` leaves out what a metaclass adds.
    about = {
        "identity": id(origin),
        "is_alias": origin is not value,
        "attributes": sorted(name for name in members if not name.startswith("__")),
        "is_callable": callable(value) and getattr(value, "_inst", True) is not False,
        "is_coroutine": inspect.iscoroutinefunction(value),
        "is_subscriptable": hasattr(value, "__class_getitem__" if is_class else "__getitem__"),
        "is_exception": is_class and issubclass(value, BaseException),
        "is_type": is_class or type(value).__module__ == "typing",
        "subclasses": len(_descendants(value)) if is_class else 0,
        "parameters": None,
    }
    with suppress(Exception):
        listed = inspect.signature(value).parameters.values()
        about["parameters"] = [(one.name, one.kind, one.default is not one.empty) for one in listed]
    return about


def _descendants(kind: type) -> set[type]:
    children: set[type] = set(type.__subclasses__(kind))
    return children.union(*map(_descendants, children))


def _lazy_children(name: str, module: ModuleType, known: list[str]) -> list[str]:
    """Submodules that importing their package does not bring."""
    file = getattr(module, "__file__", None) or ""
    if not file.endswith("__init__.py"):
        return []
    names = compile(ast.parse(Path(file).read_bytes()), file, "exec").co_names
    brought = {part for one in names for part in one.split(".")}
    children = [one.rpartition(".")[2] for one in known if one.rpartition(".")[0] == name]
    return [child for child in children if child not in brought]


def _instance_attributes(module: ModuleType) -> list[str]:
    """What its source reads or sets on `self`. Stubs leave out those that are not documented."""
    file = Path(getattr(module, "__file__", None) or "")
    text = file.read_text("utf-8", "replace") if file.suffix == ".py" and file.is_file() else ""
    return sorted(set(re.findall(r"\bself\.(\w+)", text)))


class _Usage:
    """How the library's own source uses names: which are its idioms, and which plain words."""

    def __init__(self) -> None:
        self.files_with: dict[str, set[int]] = defaultdict(set)
        self.imported: Counter[tuple[str, str]] = Counter()
        self.qualified: Counter[tuple[str, str]] = Counter()
        for number, file in enumerate(self._files(Path(sysconfig.get_path("stdlib")))):
            text = file.read_text("utf-8", "replace")
            chains = [chain.split(".") for chain in set(re.findall(r"[\w.]+", text))]
            for word in {file.stem, file.parent.name}.union(*chains):
                self.files_with[word].add(number)
            self.qualified.update({(chain[-2], chain[-1]) for chain in chains if chain[1:]})
            for module, names in _FROM_IMPORT.findall(text):
                self.imported.update((module, name) for name in set(re.findall(r"\w+", names)))

    def of(self, module: str, name: str) -> dict[str, Any]:
        short, files = module.rpartition(".")[2], self.files_with[name]
        imports = self.imported[module, name]
        return {
            "imports": imports,
            "mentions": imports + self.qualified[short, name],
            "specificity": len(files & self.files_with[short]) / len(files) if files else 1.0,
        }

    def _files(self, folder: Path, package: str = "") -> Iterator[Path]:
        for path in sorted(folder.iterdir()) if folder.is_dir() else ():
            if path.suffix == ".py":
                yield path
            elif not _NOT_LIBRARIES.search(package + path.name):
                yield from self._files(path, f"{package}{path.name}.")


def build_index() -> dict[str, Any]:
    modules = dict(_modules(sorted(sys.stdlib_module_names)))
    modules["os.path"] = modules["os"].path
    usage = _Usage()
    return {
        name: {
            "attributes": dir(module),
            "instance_attributes": _instance_attributes(module),
            "lazy_children": _lazy_children(name, module, list(modules)),
            "starred": getattr(module, "__all__", [one for one in dir(module) if one[0] != "_"]),
            "exports": {
                key: _describe(value) | usage.of(name, key)
                for key, value in _exports(module).items()
            },
        }
        for name, module in modules.items()
    }


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
        index = build_index()
    json.dump(index, sys.stdout, default=list)
