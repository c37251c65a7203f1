"""Another name for `repairforge.pipeline.calibrate`."""

from ..calibrate import Calibration, calibrate_mix

__all__ = ["Calibration", "calibrate_mix"]
