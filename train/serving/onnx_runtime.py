"""Runs an exported network. Importing this needs neither torch nor ONNX Runtime."""

from importlib.util import find_spec
from typing import Any, Self

from numpy.typing import NDArray

from ...files.folder import Folder
from ...schemas import RepairforgeError
from ..description import WEIGHTS, fingerprint
from ..encoding.arrays import Arrays

ENCODER, DECODER = "encoder.onnx", "decoder.onnx"
FINGERPRINT = "repairforge-model"
_ONLY_FATAL_LOGS = 4


class OnnxRuntime:
    """Each call runs on its caller's thread alone, and any number of threads may call."""

    def __init__(self, folder: Folder) -> None:
        self._encoder, self._decoder = _Graph(folder, ENCODER), _Graph(folder, DECODER)

    @classmethod
    def of(cls, folder: Folder) -> Self | None:
        """None without ONNX Runtime, or if the folder has no graphs of its present weights."""
        if not find_spec("onnxruntime") or not all(map(folder.exists, (ENCODER, DECODER, WEIGHTS))):
            return None
        runtime = cls(folder)
        is_current = runtime._encoder.stamp == runtime._decoder.stamp == fingerprint(folder)
        return runtime if is_current else None

    def encode(self, inputs: Arrays) -> list[NDArray[Any]]:
        return self._encoder.run(inputs)

    def decode(self, inputs: Arrays) -> list[NDArray[Any]]:
        return self._decoder.run(inputs)


class _Graph:
    def __init__(self, folder: Folder, name: str) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _ONLY_FATAL_LOGS
        self._damaged = RepairforgeError(f"{folder}/{name} is damaged. Copy it again.")
        content = folder.read(name)
        try:
            self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        except Exception:  # Its exceptions share no narrower class.
            raise self._damaged from None
        self._inputs = [one.name for one in self._session.get_inputs()]
        self.stamp = self._session.get_modelmeta().custom_metadata_map.get(FINGERPRINT)

    def run(self, inputs: Arrays) -> list[NDArray[Any]]:
        try:
            return list(self._session.run(None, {name: inputs[name] for name in self._inputs}))
        except Exception as error:
            raise self._damaged from error
