"""The verdict on a patch to a task's project."""

from .projects import BrokenProject, TrueProject
from .verdicts import PatchJudge, judge_patches, patch_judges

__all__ = ["BrokenProject", "PatchJudge", "TrueProject", "judge_patches", "patch_judges"]
