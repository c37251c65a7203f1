"""Repair programs, and measure repairs. Importing this needs neither torch nor Beam."""

from ..judge.panel import Verdict, judge_repairs
from ..judge.rewards import corpus_reward, repair_rewards
from ..judge.verdicts import Judgement
from .batch import FixOptions, Repair, fix_code, fix_programs
from .evaluate import Assessment, Evaluation, Scores, assess_repairs, evaluate_programs
from .in_files import fix_files
from .in_rows import fix_json_lines
from .rates import Rate
from .scoring.figures import Figures
from .single_step import SingleStep, single_step_accuracy

__all__ = [
    "Assessment",
    "Evaluation",
    "Figures",
    "FixOptions",
    "Judgement",
    "Rate",
    "Repair",
    "Scores",
    "SingleStep",
    "Verdict",
    "assess_repairs",
    "corpus_reward",
    "evaluate_programs",
    "fix_code",
    "fix_files",
    "fix_json_lines",
    "fix_programs",
    "judge_repairs",
    "repair_rewards",
    "single_step_accuracy",
]
