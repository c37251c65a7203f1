"""What a codebase's files declare and use. Each file is read once, when first asked for."""

from ..syntax import Source
from ..syntax.cutting.chunks import clear_spans, span_mask
from .codebase import Codebase


class Symbols:
    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self._sources: dict[str, Source] = {}

    def source(self, path: str) -> Source:
        """Its `editable` spans are the text that the build compiles."""
        if path not in self._sources:
            text, codebase = self.codebase.files[path], self.codebase
            inactive = span_mask(
                len(text), (range(*one) for one in codebase.inactive.get(path, ()))
            )
            active = [range(*span) for span in clear_spans(inactive, 0, len(text))]
            languages = [step.language for step in codebase.reached_by([path])]
            language = min(languages, default="cpp")  # A header that C reads is C.
            self._sources[path] = Source(text, language, editable=active, in_project=True)
        return self._sources[path]
