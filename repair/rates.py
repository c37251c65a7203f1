"""A share of successes, with its uncertainty."""

import math
from collections.abc import Iterable
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Rate(NamedTuple):
    """`hits` has a fraction where a case counts in part, as a task that is sometimes solved."""

    hits: float
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Rate":
        listed = list(outcomes)
        return cls(sum(listed), len(listed))

    @property
    def value(self) -> float:
        return self.hits / self.total if self.total else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sound for few cases and for rates near 0 or 1."""
        if not self.total:
            return 0.0, 1.0
        centre = self.hits + _Z**2 / 2
        reach = _Z * math.sqrt(self.hits * (1 - self.value) + _Z**2 / 4)
        scale = self.total + _Z**2
        return max((centre - reach) / scale, 0.0), min((centre + reach) / scale, 1.0)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.1%} ({100 * low:.1f}-{100 * high:.1f})" if self.total else "-"

    def to_json(self) -> dict[str, object] | None:
        shown = {"rate": self.value, "interval": list(self.interval), **self._asdict()}
        return shown if self.total else None
