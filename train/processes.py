"""Where training runs: one CPU or GPU, or several under `torchrun`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed

from ..sandbox import available_cores
from .devices import choose_device

_MOST_WORKERS = 16


@dataclass(frozen=True)
class Processes:
    """This process's device and rank, and how many processes there are."""

    device: torch.device
    rank: int = 0
    count: int = 1

    @property
    def is_first(self) -> bool:
        return self.rank == 0

    @property
    def loader_workers(self) -> int:
        """A CPU is better spent on the model, which is much slower than the loader."""
        cores = available_cores() // int(os.getenv("LOCAL_WORLD_SIZE", "1"))
        return min(max(cores - 2, 1), _MOST_WORKERS) if self.device.type == "cuda" else 0

    def mixed_precision(self) -> torch.autocast:
        is_fit = self.device.type == "cuda" and torch.cuda.is_bf16_supported(False)
        return torch.autocast(self.device.type, torch.bfloat16, enabled=is_fit)

    def seed(self, seed: int, step: int) -> None:
        """Dropout then depends on the step and the rank, and a resumed run needs no saved state."""
        mixed = hash((seed, step, self.rank))
        torch.default_generator.manual_seed(mixed)
        if self.device.type == "cuda":
            torch.cuda.default_generators[self.device.index].manual_seed(mixed)

    def share_weights(self, weights: Iterable[Tensor]) -> None:
        """Give every process those of the first."""
        for weight in weights if self.count > 1 else ():
            distributed.broadcast(weight.detach(), 0)

    def average_gradients(self, weights: Iterable[Tensor]) -> None:
        """Once for each step, so a process that ran out of memory can retry on its own."""
        if self.count == 1:
            return
        gradients = [weight.grad for weight in weights if weight.grad is not None]
        joined = torch.cat([gradient.flatten() for gradient in gradients]) / self.count
        distributed.all_reduce(joined)
        parts = joined.split([gradient.numel() for gradient in gradients])
        for gradient, part in zip(gradients, parts, strict=True):
            gradient.copy_(part.view_as(gradient))

    def total(self, values: Tensor) -> list[float]:
        """The sums over all processes. Every process must call it."""
        if self.count > 1:
            distributed.all_reduce(values)
        return values.tolist()

    def wait(self) -> None:
        if self.count > 1:
            distributed.barrier()


@contextmanager
def join_processes(device: str | None) -> Iterator[Processes]:
    """`device` is `cpu`, `cuda`, or None for a GPU if there is one."""
    chosen = choose_device(device)
    torch.set_num_threads(min(torch.get_num_threads(), available_cores()))  # It ignores a quota.
    if int(os.getenv("WORLD_SIZE", "1")) == 1:
        yield Processes(chosen)
        return
    distributed.init_process_group("nccl" if chosen.type == "cuda" else "gloo")
    try:
        yield Processes(chosen, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
