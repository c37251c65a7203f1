"""Fits a mix to real errors."""

from .calibration import Calibration, calibrate_mix

__all__ = ["Calibration", "calibrate_mix"]
