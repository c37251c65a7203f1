"""What a model's folder says about it. Importing this needs no torch."""

import hashlib
from pathlib import Path
from typing import Any

from ..files.folder import Folder
from ..schemas import RepairforgeError
from .encoding.examples import Codec
from .encoding.vocabulary import OTHER, Vocabulary
from .settings import ModelSettings

FORMAT, FORMAT_VERSION = "repairforge-model", 1
CONFIG, WEIGHTS = "config.json", "model.safetensors"
SHIPPED = Path(__file__).with_name("shipped")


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


def read_codec(folder: Folder) -> Codec:
    config = read_config(folder)
    try:
        settings, words = ModelSettings(**config["model"]), config["vocabulary"]
        if not OTHER < len(words) <= settings.words or not all(map(str.strip, words[:OTHER])):
            raise TypeError
        return Codec(settings, Vocabulary([word + "" for word in words]))
    except (KeyError, TypeError, RepairforgeError) as error:
        cause = f" {error}" if isinstance(error, RepairforgeError) else ""
        raise RepairforgeError(f"{folder}/{CONFIG} is damaged.{cause}") from None


def fingerprint(folder: Folder) -> str:
    return hashlib.sha256(folder.read(CONFIG) + folder.read(WEIGHTS)).hexdigest()
