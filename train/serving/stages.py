"""The network as the two functions that a beam search calls, run by torch or exported to ONNX."""

import copy
import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from ...files.folder import Folder
from ..checkpoint import Model
from ..description import fingerprint
from ..encoding.arrays import Arrays, collate
from ..encoding.batches import Batch
from ..encoding.queries import Query
from ..model import Network
from ..model.decoder import Memory
from ..model.lstm import LstmEncoder
from .beam import DECODER_INPUTS, DECODER_OUTPUTS, ENCODER_INPUTS, ENCODER_OUTPUTS
from .onnx_runtime import DECODER, ENCODER, FINGERPRINT

_TRACED_QUERY = Query("int a;\nint b = a\nint c;\n", "c", 2, 10, "a")
_OPSET, _STDERR = 17, 2


class _Stage(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network


class _Encode(_Stage):
    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        """The log-probability that each line is to blame, and the decoder's memory."""
        given = dict(zip(ENCODER_INPUTS, inputs, strict=True))
        memory, blame = self.network.encode(_batch(**given, host_lengths=given["line_lengths"]))
        return blame, memory.tokens, memory.keys, memory.lines


class _Decode(_Stage):
    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        """For each hypothesis, given its line and last action, the chance of every next action."""
        tokens, keys, line_states, writes, lines, chosen, previous, hidden, cell = inputs
        memory = Memory(_batch(writes=writes, lines=lines), tokens, keys, line_states)
        decoder = self.network.decoder
        read = decoder.inputs(memory, chosen, previous).transpose(0, 1)
        outputs, (hidden, cell) = decoder.lstm(read, (hidden, cell))
        return decoder(memory, chosen, outputs.transpose(0, 1)), hidden, cell


def _batch(**given: Tensor) -> Batch:
    return Batch(**dict.fromkeys(Batch.__annotations__, torch.empty(0)) | given)


class TorchRuntime:
    def __init__(self, network: Network) -> None:
        self._encode, self._decode = _Encode(network).eval(), _Decode(network).eval()

    def encode(self, inputs: Arrays) -> list[NDArray[Any]]:
        return self._run(self._encode, inputs, ENCODER_INPUTS)

    def decode(self, inputs: Arrays) -> list[NDArray[Any]]:
        return self._run(self._decode, inputs, DECODER_INPUTS)

    @torch.inference_mode()
    def _run(self, stage: _Stage, inputs: Arrays, names: tuple[str, ...]) -> list[NDArray[Any]]:
        # One short program gains nothing from more threads, and on a busy machine loses much.
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            return [one.numpy() for one in stage(*(torch.from_numpy(inputs[it]) for it in names))]
        finally:
            torch.set_num_threads(threads)


class _Padded:
    """Sequences in the one layout that becomes an ONNX LSTM for any number and length of them."""

    def __init__(self, starts: Tensor, lengths: Tensor, device: torch.device) -> None:
        self._lengths = lengths.flatten()
        steps = torch.arange(self._lengths.max())[:, None]  # type: ignore[call-overload]
        self._is_real = steps < self._lengths
        self._rows = (starts.flatten() + steps) * self._is_real

    def run(self, lstm: nn.LSTM, states: Tensor) -> Tensor:
        table = states[0]
        packed = pack_padded_sequence(table[self._rows], self._lengths, enforce_sorted=False)
        outputs = pad_packed_sequence(lstm(packed)[0])[0][self._is_real]
        placed = outputs.new_zeros(table.shape[0], outputs.shape[1])
        placed[self._rows[self._is_real]] = outputs
        return placed[None]


def export_graphs(folder: Folder) -> None:
    """Write the model in `folder` as ONNX too, so that it can be served without torch."""
    model = Model.load(folder)
    example = model.codec.encode(_TRACED_QUERY)
    assert example
    known = {name: array.astype(np.int64) for name, array in collate([example]).items()}
    known |= zip(ENCODER_OUTPUTS, TorchRuntime(model.network).encode(known), strict=True)
    known["chosen"] = known["previous"] = np.ones((1, 2), np.int64)
    known["hidden"] = known["cell"] = np.zeros((1, 2, known["keys"].shape[-1]), np.float32)
    network, stamp = copy.deepcopy(model.network), fingerprint(folder)
    if isinstance(network.encoder, LstmEncoder):
        network.encoder.arrange = _Padded
    for file, stage, inputs, outputs in (
        (ENCODER, _Encode(network), ENCODER_INPUTS, ENCODER_OUTPUTS),
        (DECODER, _Decode(network), DECODER_INPUTS, DECODER_OUTPUTS),
    ):
        folder.write(file, _trace(stage, {name: known[name] for name in inputs}, outputs, stamp))


def _trace(stage: _Stage, inputs: Arrays, outputs: tuple[str, ...], stamp: str) -> bytes:
    import onnx

    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), _without_stderr():
        torch.onnx.export(
            stage.eval(),
            tuple(torch.tensor(array) for array in inputs.values()),
            traced,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {1: f"{name}_size"} for name, it in inputs.items() if it.ndim > 1},
            opset_version=_OPSET,
            dynamo=False,
        )
    graph = onnx.load_from_string(traced.getvalue())
    onnx.helper.set_model_props(graph, {FINGERPRINT: stamp})
    return bytes(graph.SerializeToString())


@contextmanager
def _without_stderr() -> Iterator[None]:
    """torch's C++ prints a harmless warning for each packed sequence, past Python's filters."""
    kept = os.dup(_STDERR)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
        yield
    finally:
        os.dup2(kept, _STDERR)
        os.close(kept)
