"""Run one untrusted process under limits."""

from .native import build_helper
from .process import Limits, Outcome, Sandbox, available_cores, stop

__all__ = ["Limits", "Outcome", "Sandbox", "available_cores", "build_helper", "stop"]
