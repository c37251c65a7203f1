"""The tools that an agent gets, and what trainers call. Importing this needs no trainer."""

from .build_repair import BuildRepair
from .verl import compute_score

__all__ = ["BuildRepair", "compute_score"]
