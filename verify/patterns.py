"""The default strategy's bug patterns, and the user's own."""

import ast
import inspect
import runpy
from collections.abc import Iterable
from pathlib import Path

from ..schemas import RepairforgeError
from .analysis.attributes import Attributes
from .analysis.findings import Pattern, Suspect
from .analysis.missing_imports import candidate_imports
from .analysis.names import undefined_names
from .analysis.program import Program
from .analysis.spelling import closest
from .prompts import ATTRIBUTE_TEMPLATES, NAME_TEMPLATES


class HallucinatedObject(Pattern):
    name = "hallucinated-object"
    templates = NAME_TEMPLATES

    def find(self, program: Program) -> Iterable[Suspect]:
        suspects = undefined_names(program)
        hints = {name: self._hint(program, name, uses) for name, uses in uses_by_name(suspects)}
        return (
            one._replace(evidence=one.evidence + hints[ast.unparse(one.node)]) for one in suspects
        )

    def _hint(self, program: Program, name: str, uses: list[ast.Name]) -> str:
        if imports := candidate_imports(program, uses):
            return f"; it may need {' or '.join(f'`{one}`' for one in imports[:3])}"
        # Its own function's name is often the closest, and would recurse for ever.
        around = {getattr(one, "name", "") for use in uses for one in program.ancestors(use)}
        like = closest(name, program.bindings.keys(), len(around) + 1, 0.8)
        like = [one for one in like if one not in around and one != name]
        return f"; `{like[0]}` is" if like else ""


class WrongAttribute(Pattern):
    name = "wrong-attribute"
    templates = ATTRIBUTE_TEMPLATES

    def find(self, program: Program) -> Iterable[Suspect]:
        nodes = program.nodes(ast.Attribute)
        return map(Attributes(program).judge, nodes) if nodes else ()


PATTERNS: tuple[Pattern, ...] = (HallucinatedObject(), WrongAttribute())


def uses_by_name(suspects: Iterable[Suspect]) -> Iterable[tuple[str, list[ast.Name]]]:
    uses: dict[str, list[ast.Name]] = {}
    for node, _, _ in suspects:
        if isinstance(node, ast.Name):
            uses.setdefault(node.id, []).append(node)
    return uses.items()


def load_patterns(file: str | Path) -> tuple[Pattern, ...]:
    """One of each `Pattern` that a file of the user's defines. This runs that file."""
    try:
        defined = runpy.run_path(str(file), run_name="patterns").values()
        own = [one for one in defined if inspect.isclass(one) and one.__module__ == "patterns"]
        patterns = tuple(one() for one in own if issubclass(one, Pattern))
    except Exception as error:
        raise RepairforgeError(
            f"{file} cannot be loaded: {type(error).__name__}: {error}"
        ) from None
    if not patterns:
        raise RepairforgeError(f"{file} defines no subclass of repairforge.verify.Pattern.")
    for pattern in patterns:
        templates = getattr(pattern, "templates", None) or [""]
        if not hasattr(pattern, "name") or not all("{nodes}" in one for one in templates):
            raise RepairforgeError(
                f"{file}: {type(pattern).__name__} needs a `name`, and `templates`: a list of "
                "questions that each hold {nodes}."
            )
    return patterns
