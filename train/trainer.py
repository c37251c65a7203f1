"""One step of training, one validation, and the state that a run resumes from."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..files.folder import Folder
from ..schemas import RepairforgeError
from .checkpoint import Model, read_tensors, write_tensors
from .encoding.batches import Arrays, Batch
from .processes import Processes
from .settings import TrainingSettings

STATE = "state.safetensors"
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


class Trainer:
    """`train` and `validate` give sums of: examples, loss, lines found, and repairs made."""

    def __init__(self, model: Model, settings: TrainingSettings, processes: Processes) -> None:
        self.model, self.settings, self.processes, self.step = model, settings, processes, 0
        self._weights = dict(model.network.to(processes.device).named_parameters())
        matrices = [weight for weight in self._weights.values() if weight.ndim > 1]
        others = [weight for weight in self._weights.values() if weight.ndim <= 1]
        groups: list[dict[str, Any]] = [{"params": matrices}, {"params": others, "weight_decay": 0}]
        self._optimizer = torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)
        self._shared = processes.wrap(model.network)

    def train(self, arrays: Arrays) -> Tensor:
        self.processes.seed(self.settings.seed, self.step)
        for group in self._optimizer.param_groups:
            group["lr"] = self.settings.rate_at(self.step)
        with self.processes.mixed_precision():
            scores = self._shared(Batch.on(self.processes.device, arrays))
        scores.loss.mean().backward()
        torch.nn.utils.clip_grad_norm_(self._weights.values(), self.settings.clip)
        self._optimizer.step()
        self._optimizer.zero_grad()
        self.step += 1
        return _sums(scores)

    @torch.no_grad()
    def validate(self, batches: Sequence[Arrays]) -> Tensor:
        network, processes = self.model.network.eval(), self.processes
        sums = torch.zeros(4, device=processes.device)
        with processes.mixed_precision():
            for arrays in batches[processes.rank :: processes.count]:
                sums += _sums(network(Batch.on(processes.device, arrays)))
        network.train()
        return sums

    def save(self, folder: Folder) -> None:
        """The state is one file with its own copy of the weights, so it is never half new."""
        state = {"step": torch.tensor(self.step)}
        for name, weight in self._weights.items():
            state[f"weight/{name}"] = weight
            state |= {f"{key}/{name}": self._optimizer.state[weight][key] for key in _MOMENTS}
        self.model.write_weights(folder)
        write_tensors(folder, STATE, state)

    def restore(self, folder: Folder) -> None:
        state = read_tensors(folder, STATE)
        try:
            self.step = int(state["step"])
            weights = {name: state[f"weight/{name}"] for name in self._weights}
            self.model.set_weights(weights, f"{folder}/{STATE}")
            for name, weight in self._weights.items():
                moments = {key: state[f"{key}/{name}"].to(weight, copy=True) for key in _MOMENTS}
                if [one.shape for one in moments.values()] != [(), weight.shape, weight.shape]:
                    raise KeyError(name)
                self._optimizer.state[weight] = moments
        except KeyError:
            raise RepairforgeError(
                f"{folder}/{STATE} belongs to another run. Pass --overwrite to start again."
            ) from None


def _sums(scores: Sequence[Tensor]) -> Tensor:
    return torch.stack((torch.ones_like(scores[0]), *scores)).detach().sum(1)
