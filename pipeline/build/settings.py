"""Everything that decides a corpus's rows, its sources apart."""

import functools
import math
from dataclasses import asdict, dataclass, field
from typing import Any

from ...compiler import Toolchain
from ...perturb import Mix, load_mix
from ...project.redaction import without_value
from ...schemas import RepairforgeError
from ..sources import ReadOptions

_shipped_mix = functools.cache(load_mix)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of `repairforge corpus`, under the same names.

    With no `mix`, a project's code gets `project`, and other programs get `paper`.
    """

    variants: int = 50
    seed: int = 0
    mix: Mix | None = None
    max_lines: int = 100
    split: tuple[float, float, float] = (90, 5, 5)
    near_duplicates: bool = True
    similarity: float = 0.8
    full_diagnostics: bool = False
    vendored: bool = False
    reading: ReadOptions = field(default_factory=ReadOptions)
    toolchain: Toolchain = field(default_factory=Toolchain)

    def __post_init__(self) -> None:
        for name in ("variants", "max_lines"):
            if getattr(self, name) < 1:
                raise RepairforgeError(f"--{name.replace('_', '-')} must be at least 1.")
        if len(self.split) != 3 or min(self.split) < 0 or not 0 < sum(self.split) < math.inf:
            raise RepairforgeError("--split takes three shares that are not all 0, such as 90/5/5.")
        if not 0.3 <= self.similarity <= 1:
            raise RepairforgeError("--similarity must be from 0.3 to 1.")

    def mix_for(self, *, in_project: bool) -> Mix:
        return self.mix or _shipped_mix("project" if in_project else "paper")

    def describe(self) -> dict[str, Any]:
        """The settings as a manifest records them: flat, with no absolute path or macro's value."""
        tools = self.toolchain
        return {
            "variants": self.variants,
            "seed": self.seed,
            "mix": self.mix_for(in_project=False).describe(),
            "project_mix": self.mix_for(in_project=True).describe(),
            "max_lines": self.max_lines,
            "split": list(self.split),
            "near_duplicates": self.near_duplicates,
            "similarity": self.similarity,
            "full_diagnostics": self.full_diagnostics,
            "vendored": self.vendored,
            **asdict(self.reading),
            "keep_columns": list(self.reading.keep_columns),
            "cc": tools.name("c"),
            "cxx": tools.name("cpp"),
            "std": [tools.c_std, tools.cxx_std],
            "cflags": list(map(without_value, tools.cflags)),
            "include": list(tools.include_links),
            "sandbox": tools.sandbox,
        }
