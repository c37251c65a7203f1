"""A codebase as a folder that plain `make` builds, with only a compiler."""

import json
import shlex
from collections.abc import Iterable, Mapping

from .codebase import BUILD, Codebase, Link, Step

_VARIABLES = {"c": "CC", "cpp": "CXX"}
_RULE_LINES = 4


def checkout_files(
    codebase: Codebase, changed: Mapping[str, str | None], first: str
) -> dict[str, str]:
    """Every file of a checkout. make starts at the source `first`, and so fails at once."""
    files = {path: text for path, text in {**codebase.files, **changed}.items() if text is not None}
    entries = [
        {
            "directory": ".",
            "file": step.source,
            "arguments": [codebase.compilers[step.language], *step.flags, *step.arguments],
            "output": step.object,
        }
        for step in codebase.steps
    ]
    database = json.dumps(entries, indent=1) + "\n"
    return files | {"Makefile": _makefile(codebase, first), "compile_commands.json": database}


def in_order(steps: Iterable[Step], first: str | None) -> list[Step]:
    """The order in which make compiles."""
    return sorted(steps, key=lambda step: step.source != first)


def failure_line(codebase: Codebase, failed: Step | Link) -> str:
    """What make prints last when a rule fails."""
    number = [*codebase.steps, *codebase.links].index(failed)
    line = _opening(codebase, None).count("\n") + _RULE_LINES * (number + 1)
    target = failed.object if isinstance(failed, Step) else failed.output
    return f"make: *** [Makefile:{line}: {target}] Error 1\n"


def _makefile(codebase: Codebase, first: str) -> str:
    rules = [
        _rule(
            step.object, [step.source], step.language, (*step.flags, "-MMD", "-MP", *step.arguments)
        )
        for step in codebase.steps
    ]
    objects = {step.source: step.object for step in codebase.steps}
    rules += (
        _rule(link.output, map(objects.__getitem__, link.sources), link.language, link.arguments)
        for link in codebase.links
    )
    return f"{_opening(codebase, first)}{''.join(rules)}\n-include $(OBJECTS:.o=.d)\n"


def _opening(codebase: Codebase, first: str | None) -> str:
    compilers = "".join(f"{_VARIABLES[one]} = {name}\n" for one, name in codebase.compilers.items())
    objects = " ".join(step.object for step in in_order(codebase.steps, first))
    links = " ".join(link.output for link in codebase.links)
    return (
        f"{compilers}OBJECTS = {objects}\nexport LC_ALL = C.UTF-8\n"
        f"MAKEFLAGS += --no-builtin-rules\n\n"
        f".PHONY: all clean\n.DELETE_ON_ERROR:\nall: $(OBJECTS) {links}\n\n"
        f"clean:\n\trm -rf {BUILD}\n"
    )


def _rule(target: str, needs: Iterable[str], language: str, arguments: Iterable[str]) -> str:
    """It has `_RULE_LINES` lines. A flag stays text, for the shell and for make."""
    command = shlex.join(arguments).replace("$", "$$")
    recipe = f"\t@mkdir -p $(@D)\n\t@$({_VARIABLES[language]}) {command}\n"
    return f"\n{target}: {' '.join(needs)}\n{recipe}"
