"""Verification questions for Python that a language model wrote. The code is never run."""

from importlib.util import find_spec

from ..schemas import RepairforgeError

if not (find_spec("jedi") and find_spec("pyflakes")):
    raise RepairforgeError.missing_extra("`verify`", "verify")

from ..llm.client import Endpoint
from .analysis.findings import Finding, Pattern, Question, Suspect
from .analysis.program import Program
from .files import FileVerification, verify_files, verify_json_lines
from .patterns import load_patterns
from .verifier import Sample, Verification, VerifyOptions, verify_code, verify_samples

__all__ = [
    "Endpoint",
    "FileVerification",
    "Finding",
    "Pattern",
    "Program",
    "Question",
    "Sample",
    "Suspect",
    "Verification",
    "VerifyOptions",
    "load_patterns",
    "verify_code",
    "verify_files",
    "verify_json_lines",
    "verify_samples",
]
