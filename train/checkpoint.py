"""A model on disk: `config.json` and `model.safetensors`. Nothing is ever unpickled."""

from dataclasses import asdict, dataclass
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from ..files.folder import Folder
from ..schemas import RepairforgeError
from .description import CONFIG, FORMAT, FORMAT_VERSION, WEIGHTS, read_codec
from .encoding.examples import Codec
from .encoding.vocabulary import Vocabulary
from .model import Network
from .settings import ModelSettings


@dataclass(frozen=True)
class Model:
    codec: Codec
    network: Network

    @classmethod
    def new(cls, settings: ModelSettings, vocabulary: Vocabulary) -> "Model":
        return cls(Codec(settings, vocabulary), Network(settings, len(vocabulary)))

    @classmethod
    def load(cls, folder: Folder) -> "Model":
        model = cls.untrained(folder)
        model.set_weights(read_tensors(folder, WEIGHTS), f"{folder}/{WEIGHTS}")
        return model

    @classmethod
    def untrained(cls, folder: Folder) -> "Model":
        """A model of the shape that the folder describes."""
        codec = read_codec(folder)
        return cls.new(codec.settings, codec.vocabulary)

    def set_weights(self, weights: dict[str, Tensor], name: str) -> None:
        try:
            self.network.load_state_dict(weights)
        except RuntimeError:
            raise RepairforgeError(
                f"{name} holds another model's weights than {CONFIG} describes. "
                "Use the two files of one run."
            ) from None
        if not all(weight.isfinite().all() for weight in self.network.parameters()):
            raise RepairforgeError(f"{name} is damaged: some weights are not numbers.")

    def write_config(self, folder: Folder, run: dict[str, Any]) -> None:
        """`run` says how the model is trained."""
        config = {"format": FORMAT, "format_version": FORMAT_VERSION}
        described = {"model": asdict(self.codec.settings), "run": run}
        folder.write_json(CONFIG, config | described | {"vocabulary": self.codec.vocabulary.words})

    def write_weights(self, folder: Folder, kind: torch.dtype = torch.float32) -> None:
        weights = self.network.state_dict()
        write_tensors(folder, WEIGHTS, {name: one.to(kind) for name, one in weights.items()})


def read_tensors(folder: Folder, name: str) -> dict[str, Tensor]:
    try:
        return safetensors.torch.load(folder.read(name))
    except FileNotFoundError:
        raise RepairforgeError(
            f"{folder} has no {name} yet. Run the same training command again."
        ) from None
    except (SafetensorError, KeyError):
        raise RepairforgeError(
            f"{folder}/{name} is cut short or is not a safetensors file. Copy it again."
        ) from None


def write_tensors(folder: Folder, name: str, tensors: dict[str, Tensor]) -> None:
    # On a GPU an LSTM's weights share one buffer, which safetensors refuses.
    copies = {key: one.detach().to("cpu", copy=True) for key, one in tensors.items()}
    folder.write(name, safetensors.torch.save(copies))
