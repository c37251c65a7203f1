"""Everything that decides a set of tasks, its projects apart."""

from dataclasses import dataclass, field
from typing import Any

from ...compiler import Toolchain
from ...perturb.breaks.mix import BreakMix, load_break_mix
from ...schemas import RepairforgeError
from ..build.settings import Settings
from ..sources.options import ReadOptions

_SHARED = (
    "seed",
    "split",
    "vendored",
    "license",
    "cc",
    "cxx",
    "std",
    "cflags",
    "include",
    "sandbox",
)


@dataclass(frozen=True, kw_only=True)
class TaskSettings:
    """The options of `repairforge tasks`, under the same names. `count` is for each project."""

    count: int = 1000
    seed: int = 0
    mix: BreakMix = field(default_factory=load_break_mix)
    split: tuple[float, float, float] = (90, 5, 5)
    vendored: bool = False
    license: str | None = None
    toolchain: Toolchain = field(default_factory=Toolchain)

    def __post_init__(self) -> None:
        if self.count < 1:
            raise RepairforgeError("--count must be at least 1.")
        self.for_projects()  # It checks the rest.

    def for_projects(self) -> Settings:
        """What finding and copying projects needs."""
        return Settings(
            seed=self.seed,
            split=self.split,
            vendored=self.vendored,
            reading=ReadOptions(license=self.license),
            toolchain=self.toolchain,
        )

    def describe(self) -> dict[str, Any]:
        shared = self.for_projects().describe()
        return {
            "count": self.count,
            "mix": self.mix.describe(),
            **{one: shared[one] for one in _SHARED},
        }
