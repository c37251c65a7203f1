"""Repair programs, and measure repairs. Importing this needs neither torch nor Beam."""

from .evaluate import Evaluation, Scores, evaluate_programs
from .fix import fix_files, fix_json_lines
from .fixer import FixOptions, Repair, fix_code, fix_programs
from .judge import Verdict, judge_repairs, repair_rewards
from .rates import Rate
from .single_step import SingleStep, single_step_accuracy

__all__ = [
    "Evaluation",
    "FixOptions",
    "Rate",
    "Repair",
    "Scores",
    "SingleStep",
    "Verdict",
    "evaluate_programs",
    "fix_code",
    "fix_files",
    "fix_json_lines",
    "fix_programs",
    "judge_repairs",
    "repair_rewards",
    "single_step_accuracy",
]
