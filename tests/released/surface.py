"""Describes the public surface. Run as a script at a release, it prints that release's record."""

import argparse
import importlib
import inspect
import json

PACKAGES = (
    *("schemas", "perturb", "perturb.changes", "pipeline.sources", "pipeline.sources.codeforces"),
    *("pipeline.corpus", "pipeline.corpus.report", "pipeline.stages", "train", "repair"),
    *("repair.synthesis", "verify"),
)
SINGLE_NAMES = (
    "compiler.Toolchain",
    "pipeline.corpus.calibrate.calibrate_mix",
    "pipeline.stages.scraping.ScrapeCodeforces",
    "repair.synthesis.corpus.translator_corpus",
)
PLAIN = (type(None), bool, int, float, str, tuple)


def find(path):
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(f"repairforge.{module}"), name)


def parameters(function):
    """Each as `name=default`, with `*` before a keyword. A default that is an object is `?`."""
    described = []
    for one in inspect.signature(function).parameters.values():
        stars = {one.KEYWORD_ONLY: "*", one.VAR_POSITIONAL: "...", one.VAR_KEYWORD: "**"}
        default = repr(one.default) if isinstance(one.default, PLAIN) else "?"
        described.append(
            stars.get(one.kind, "") + one.name + f"={default}" * (one.default is not one.empty)
        )
    return described


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("repairforge")


def is_our_method(member):
    return inspect.isroutine(member) and callable(member) and is_ours(member)


def describe(thing):
    if not callable(thing) or not is_ours(thing):
        return {}
    is_plain_error = isinstance(thing, type) and issubclass(thing, Exception)
    described = {} if is_plain_error else {"parameters": parameters(thing)}
    if hasattr(thing, "_fields"):
        described["fields"] = list(thing._fields)
    if isinstance(thing, type):
        names = {name for base in thing.__mro__ if is_ours(base) for name in vars(base)}
        members = {name: getattr(thing, name) for name in sorted(names) if name[0] != "_"}
        described["members"] = {
            name: parameters(member) if is_our_method(member) else None
            for name, member in members.items()
        }
    return described


def public_names():
    for package in PACKAGES:
        module = importlib.import_module(f"repairforge.{package}")
        own = (
            name
            for name, one in vars(module).items()
            if name[0] != "_" and getattr(one, "__module__", "") == module.__name__
        )
        yield from (f"{package}.{name}" for name in getattr(module, "__all__", own))
    yield from SINGLE_NAMES


def flags(command):
    parser = argparse.ArgumentParser()
    importlib.import_module(f"repairforge.cli.{command.replace('-', '_')}").add_arguments(parser)
    return {
        name: {
            "takes": action.nargs,
            "required": action.required,
            "choices": list(action.choices or ()),
        }
        for action in parser._actions
        for name in action.option_strings or [action.dest]
    }


if __name__ == "__main__":
    from repairforge.cli.main import _COMMANDS

    names = {path: describe(find(path)) for path in public_names()}
    commands = {command.NAME: flags(command.NAME) for command in _COMMANDS}
    lines = (f"{json.dumps(key)}: {json.dumps(one)}" for key, one in (names | commands).items())
    print("{\n" + ",\n".join(lines) + "\n}")
