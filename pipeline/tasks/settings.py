"""Everything that decides a set of tasks, its projects apart."""

from dataclasses import dataclass, field
from typing import Any, Literal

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
    """The options of `repairforge tasks`, under the same names, but that `--from` is `origin`."""

    count: int = 1000
    origin: Literal["mutations", "history", "both"] = "mutations"
    revisions: str | None = None
    max_sources: int = 12
    seed: int = 0
    mix: BreakMix = field(default_factory=load_break_mix)
    split: tuple[float, float, float] = (90, 5, 5)
    vendored: bool = False
    license: str | None = None
    toolchain: Toolchain = field(default_factory=Toolchain)

    def __post_init__(self) -> None:
        if self.count < 1:
            raise RepairforgeError("--count must be at least 1.")
        if self.origin not in ("mutations", "history", "both"):
            raise RepairforgeError("--from must be mutations, history or both.")
        if self.max_sources < 1:
            raise RepairforgeError("--max-sources must be at least 1.")
        if self.revisions is not None and (
            self.origin == "mutations" or not self.revisions.strip()
        ):
            raise RepairforgeError("--revisions needs a range, and --from history or --from both.")
        self.for_projects()  # It checks the rest.

    @property
    def from_history(self) -> int:
        """The most tasks that a project's history is to give."""
        return {"mutations": 0, "history": self.count, "both": (self.count + 1) // 2}[self.origin]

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
            "from": self.origin,
            "revisions": self.revisions,
            "max_sources": self.max_sources,
            "mix": self.mix.describe(),
            **{one: shared[one] for one in _SHARED},
        }
