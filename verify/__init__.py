"""Verification questions for Python that a language model wrote. The code is never run."""

from importlib.util import find_spec

from ..schemas import RepairforgeError

if not (find_spec("jedi") and find_spec("pyflakes")):
    raise RepairforgeError.missing_extra("`verify`", "verify")

from ..llm.client import Endpoint
from .analysis.findings import Pattern, Suspect
from .files import verify_files, verify_json_lines
from .verifier import Sample, VerifyOptions, verify_code, verify_samples

__all__ = [
    "Endpoint",
    "Pattern",
    "Sample",
    "Suspect",
    "VerifyOptions",
    "verify_code",
    "verify_files",
    "verify_json_lines",
    "verify_samples",
]
