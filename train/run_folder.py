"""The folder of a training run, which replaces and removes only the files that it wrote."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..files import Place
from ..files.folder import Folder
from ..files.outputs import Outputs
from ..schemas import RepairforgeError
from .description import CONFIG, WEIGHTS
from .serving.onnx_runtime import DECODER, ENCODER

STATE, METRICS, EVENTS = "state.safetensors", "metrics.json", "events"
# The SHA-256 of each file that the run wrote. It moves with the folder.
_RECORD = ".written.json"
# A log grows until the run stops, so the record has only its name.
_ANY_CONTENT = "log"
_RESULTS = (STATE, WEIGHTS, METRICS, ENCODER, DECODER)


@dataclass(frozen=True)
class RunFolder(Folder):
    """`inputs` are the files that the run reads."""

    inputs: tuple[Place, ...] = ()

    def write(self, name: str, content: bytes, staging: str = "") -> None:
        self._outputs().write(self.path(name), content)
        self._record({name: hashlib.sha256(content).hexdigest()})

    def require_own(self, names: Iterable[str] = _RESULTS) -> None:
        outputs = self._outputs()
        for name in names:
            outputs.require_own(self.path(name))

    def clear(self) -> None:
        """Remove an earlier run's results and logs. If one result is not its own, none goes."""
        self.require_own((CONFIG, *_RESULTS))
        outputs, written = self._outputs(), self._written()
        for name in _RESULTS:
            outputs.remove(self.path(name))
        for name in self._logs():
            if written.get(name) == _ANY_CONTENT:
                self.remove(name)

    @contextmanager
    def recording_new_logs(self) -> Iterator[None]:
        before = self._logs()
        yield
        self._record(dict.fromkeys(self._logs() - before, _ANY_CONTENT))

    def adopt_unrecorded_run(self) -> None:
        """A run from before there were records has only its weights to show that it is one."""
        if not self.exists(_RECORD):
            has_trained = self.exists(STATE) or self.exists(WEIGHTS)
            names = filter(self.exists, (CONFIG, *_RESULTS) if has_trained else (CONFIG,))
            logs = dict.fromkeys(self._logs() if has_trained else (), _ANY_CONTENT)
            self._record({name: self.digest(name) for name in names} | logs)

    def _logs(self) -> set[str]:
        names = self.entries(EVENTS)
        return {f"{EVENTS}/{name}" for name in names if name.startswith("events.out.tfevents.")}

    def _outputs(self) -> Outputs:
        listed = {self.path(name): digest for name, digest in self._written().items()}
        return Outputs("training run", self.inputs, listed)

    def _written(self) -> dict[str, str]:
        written = self.read_json(_RECORD) if self.exists(_RECORD) else {}
        if not isinstance(written, dict):
            raise RepairforgeError(f"{self}/{_RECORD} is damaged. Remove it.")
        return written

    def _record(self, more: dict[str, str]) -> None:
        Folder(self.url).write_json(_RECORD, self._written() | more)
