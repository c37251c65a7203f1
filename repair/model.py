"""The trained model, loaded only when a program needs it."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ..schemas import RepairforgeError
from .site import Site

if TYPE_CHECKING:
    from ..train.predict import Predictor, Proposal


def load_predictor(run: str | os.PathLike[str] | None) -> "Predictor":
    from ..train.predict import Predictor

    return Predictor.load(run)


class Model:
    """One predictor that threads take turns at. With a beam of 0 there is no model."""

    def __init__(self, run: str | os.PathLike[str] | None, beam: int) -> None:
        self._run, self._beam = run, beam
        self._predictor: Predictor | None = None
        self._turn = threading.Lock()

    def load(self) -> None:
        with self._turn:
            if self._beam and self._predictor is None:
                self._predictor = load_predictor(self._run)

    def try_to_load(self) -> None:
        """A failure is left for `propose` to report, because the model may never be needed."""
        with suppress(RepairforgeError):
            self.load()

    def propose(self, sites: Sequence[Site]) -> list[list["Proposal"]]:
        placed = [site for site in sites if site.error.line is not None and site.tokens]
        if not placed or not self._beam:
            return [[] for _ in sites]
        self.load()
        from ..train.predict import Query

        queries = [
            Query(site.code, site.language, _line(site), site.error.column, site.error.message)
            for site in placed
        ]
        assert self._predictor is not None
        with self._turn:
            answers = dict(zip(placed, self._predictor.propose(queries, self._beam), strict=True))
        return [answers.get(site, []) for site in sites]


def _line(site: Site) -> int:
    """A `#line` directive can put an error anywhere."""
    return max(1, min(site.error.line or 1, site.code.removesuffix("\n").count("\n") + 1))
