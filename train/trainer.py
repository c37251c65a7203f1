"""One step of training, one validation, and the state that a run resumes from."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from ..files.folder import Folder
from ..schemas import RepairforgeError
from .checkpoint import Model, read_tensors, write_tensors
from .devices import is_out_of_memory
from .encoding.arrays import Arrays
from .encoding.batches import Batch
from .processes import Processes
from .run_folder import STATE
from .settings import TrainingSettings

_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


class Trainer:
    """`train` and `validate` give sums of: examples, loss, lines found, and repairs made.

    A batch goes through the network `rows_at_once` rows at a time, and its gradients are summed.
    That number is halved whenever the device runs out of memory.
    """

    def __init__(
        self,
        model: Model,
        settings: TrainingSettings,
        processes: Processes,
        rows_at_once: int | None = None,
        notify: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.model, self.settings, self.processes, self.step = model, settings, processes, 0
        self.rows_at_once, self._notify = rows_at_once, notify
        self._weights = dict(model.network.to(processes.device).named_parameters())
        matrices = [weight for weight in self._weights.values() if weight.ndim > 1]
        others = [weight for weight in self._weights.values() if weight.ndim <= 1]
        groups: list[dict[str, Any]] = [{"params": matrices}, {"params": others, "weight_decay": 0}]
        self._optimizer = torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)
        processes.share_weights(self._weights.values())

    def train(self, arrays: Arrays) -> Tensor:
        for group in self._optimizer.param_groups:
            group["lr"] = self.settings.rate_at(self.step)
        sums = self._within_memory(self._find_gradients, arrays)
        self.processes.average_gradients(self._weights.values())
        torch.nn.utils.clip_grad_norm_(self._weights.values(), self.settings.clip)
        self._optimizer.step()
        self._optimizer.zero_grad()
        self.step += 1
        return sums

    @torch.no_grad()
    def validate(self, batches: Sequence[Arrays]) -> Tensor:
        network, processes = self.model.network.eval(), self.processes
        sums = torch.zeros(4, device=processes.device)
        for arrays in batches[processes.rank :: processes.count]:
            sums += self._within_memory(self._score, arrays)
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

    def _find_gradients(self, arrays: Arrays) -> Tensor:
        self._optimizer.zero_grad()  # An attempt that ran out of memory may have left some.
        self.processes.seed(self.settings.seed, self.step)
        return self._score(arrays)

    def _score(self, arrays: Arrays) -> Tensor:
        """Adds to the gradients too, unless they are turned off."""
        rows, sums = len(arrays["words"]), []
        size = self._part_size(arrays)
        for start in range(0, rows, size):
            part = {name: array[start : start + size] for name, array in arrays.items()}
            with self.processes.mixed_precision():
                scores = self.model.network(Batch.on(self.processes.device, part))
            if torch.is_grad_enabled():
                (scores.loss.sum() / rows).backward()
            sums.append(_sums(scores))
        return torch.stack(sums).sum(0)

    def _part_size(self, arrays: Arrays) -> int:
        rows = len(arrays["words"])
        return min(self.rows_at_once or rows, rows)

    def _within_memory(self, work: Callable[[Arrays], Tensor], arrays: Arrays) -> Tensor:
        while True:
            tried = self._part_size(arrays)
            try:
                return work(arrays)
            except RuntimeError as error:
                if not is_out_of_memory(error) or tried == 1:
                    raise
            # Outside the handler, whose traceback keeps the failed attempt's tensors alive.
            torch.cuda.empty_cache()
            self.rows_at_once = (tried + 1) // 2
            self._notify(
                f"The GPU is too small for {tried} rows at once. Taking "
                f"{self.rows_at_once} and accumulating gradients, so the batch size is unchanged."
            )


def _sums(scores: Sequence[Tensor]) -> Tensor:
    return torch.stack((torch.ones_like(scores[0]), *scores)).detach().sum(1)
