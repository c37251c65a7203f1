"""A model on disk: `config.json` and `model.safetensors`. Nothing is ever unpickled."""

from dataclasses import asdict, dataclass
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from ..files.folder import Folder
from ..schemas import RepairforgeError
from .encoding.examples import Codec
from .encoding.vocabulary import OTHER, Vocabulary
from .model import Network
from .settings import ModelSettings

FORMAT, FORMAT_VERSION = "repairforge-model", 1
CONFIG, WEIGHTS = "config.json", "model.safetensors"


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
        config = read_config(folder)
        try:
            settings, words = ModelSettings(**config["model"]), config["vocabulary"]
            if not OTHER < len(words) <= settings.words or not all(map(str.strip, words[:OTHER])):
                raise TypeError
            return cls.new(settings, Vocabulary([word + "" for word in words]))
        except (KeyError, TypeError, RepairforgeError) as error:
            cause = f" {error}" if isinstance(error, RepairforgeError) else ""
            raise RepairforgeError(f"{folder}/{CONFIG} is damaged.{cause}") from None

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


def read_config(folder: Folder) -> dict[str, Any]:
    if not folder.exists(CONFIG):
        raise RepairforgeError(
            f"{folder} is not a model: it has no {CONFIG}. Name the --out folder of a training run."
        )
    config = folder.read_json(CONFIG)
    if not isinstance(config, dict) or config.get("format") != FORMAT:
        raise RepairforgeError(
            f"{folder} is not a repairforge model. Name the --out folder of a training run."
        )
    if (version := config.get("format_version")) != FORMAT_VERSION:
        raise RepairforgeError(
            f"{folder} has model format version {version}. Upgrade repairforge to read it."
        )
    return config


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
