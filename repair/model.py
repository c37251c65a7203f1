"""The trained model, loaded only when a program needs it."""

import os
import threading
from typing import TYPE_CHECKING

from .site import Site

if TYPE_CHECKING:
    from ..train.predict import Predictor, Proposal


def load_predictor(run: str | os.PathLike[str] | None) -> "Predictor":
    from ..train.predict import Predictor

    return Predictor.load(run)


class Model:
    """One predictor for all threads. With a beam of 0 there is no model."""

    def __init__(self, run: str | os.PathLike[str] | None, beam: int) -> None:
        self._run, self._beam = run, beam
        self._predictor: Predictor | None = None
        self._loading = threading.Lock()
        if run is not None and beam:
            self._load()  # A model that was named is checked, needed or not.

    def propose(self, site: Site) -> list["Proposal"]:
        if not self._beam or site.error.line is None or not site.tokens:
            return []
        predictor = self._load()
        from ..train.encoding.queries import Query

        # A `#line` directive can put an error anywhere.
        line = max(1, min(site.error.line, site.code.removesuffix("\n").count("\n") + 1))
        query = Query(site.code, site.language, line, site.error.column, site.error.message)
        return predictor.propose([query.with_notes(site.error.notes)], self._beam)[0]

    def _load(self) -> "Predictor":
        with self._loading:
            self._predictor = self._predictor or load_predictor(self._run)
            return self._predictor
