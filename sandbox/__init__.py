"""Run one untrusted process under limits."""

from .cores import available_cores
from .launcher import CannotConfineError, Confinement, Limits, stop
from .native import build_helper
from .process import Outcome, Sandbox
from .scratch import memory_file, scratch_folder

__all__ = [
    "CannotConfineError",
    "Confinement",
    "Limits",
    "Outcome",
    "Sandbox",
    "available_cores",
    "build_helper",
    "memory_file",
    "scratch_folder",
    "stop",
]
