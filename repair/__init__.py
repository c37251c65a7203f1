"""Repair programs, and measure repairs. Importing this needs neither torch nor Beam."""

from .batch import fix_code, fix_programs
from .evaluate import Assessment, assess_repairs, judge_repairs
from .in_files import fix_files
from .in_rows import fix_json_lines
from .options import FixOptions
from .rates import Rate
from .results import Repair
from .rewards import corpus_reward, repair_rewards
from .scoring.figures import Figures
from .single_step import SingleStep, single_step_accuracy

__all__ = [
    "Assessment",
    "Figures",
    "FixOptions",
    "Rate",
    "Repair",
    "SingleStep",
    "assess_repairs",
    "corpus_reward",
    "fix_code",
    "fix_files",
    "fix_json_lines",
    "fix_programs",
    "judge_repairs",
    "repair_rewards",
    "single_step_accuracy",
]
