"""Ask a trained model for repairs. With ONNX Runtime and an exported model this needs no torch."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple, Self

from ..files.folder import Folder
from ..schemas import RepairforgeError
from .description import SHIPPED, read_codec
from .encoding.edits import Writer
from .encoding.examples import Codec, Example
from .encoding.queries import Query
from .serving.beam import Hypothesis, Runtime, beam_search
from .serving.onnx_runtime import OnnxRuntime

if TYPE_CHECKING:
    from .checkpoint import Model

# Some hypotheses make no sense, or are two ways to write one repair.
_SPARE_HYPOTHESES = 2


class Proposal(NamedTuple):
    """Replace line `line` (from 1) with `text`, which may hold one line break."""

    line: int
    text: str
    log_probability: float


class Predictor:
    """Any number of threads may share one."""

    _codec: Codec
    _runtime: Runtime

    def __init__(self, model: "Model") -> None:
        from .serving.stages import TorchRuntime

        self._codec, self._runtime = model.codec, TorchRuntime(model.network)

    @classmethod
    def load(cls, run: str | os.PathLike[str] | None = None) -> Self:
        """The model in the folder `run`; the shipped one if None."""
        folder = Folder.at(SHIPPED if run is None else run)
        codec = read_codec(folder)
        if runtime := OnnxRuntime.of(folder):
            exported = cls.__new__(cls)
            exported._codec, exported._runtime = codec, runtime
            return exported
        if not find_spec("torch") or not find_spec("safetensors"):
            if run is None or not find_spec("onnxruntime"):
                raise RepairforgeError.missing_extra("The repair model", "fix")
            raise RepairforgeError.missing_extra(f"{folder} has no ONNX files, so it", "train")
        from .checkpoint import Model

        return cls(Model.load(folder))

    def propose(self, queries: Sequence[Query], beam: int) -> list[list[Proposal]]:
        """For each query up to `beam` different repairs, best first."""
        return [self._propose(query, beam) for query in queries]

    def _propose(self, query: Query, beam: int) -> list[Proposal]:
        if (example := self._codec.encode(query)) is None:
            return []
        width, steps = beam + _SPARE_HYPOTHESES, self._codec.most_actions
        found = beam_search(self._runtime, example, width, steps)
        return self._write(query.code, example, found)[:beam]

    def _write(self, code: str, example: Example, found: list[Hypothesis]) -> list[Proposal]:
        writer, lines = Writer(code), code.split("\n")
        proposals: dict[tuple[int, str], Proposal] = {}
        for line, actions, score in found:
            if decoded := self._codec.decode(example, line, actions):
                number, text = decoded[0], writer.write(*decoded)
                if text.split() != lines[number - 1].split():
                    proposals.setdefault((number, text), Proposal(number, text, score))
        return list(proposals.values())
