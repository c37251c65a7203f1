"""A lambda does not capture what it uses, or captures a copy of what it changes.

delete
  - auto f = [&]() { return n; };
  + auto f = []() { return n; };
replace
  - int k = 0; auto f = [&]() { k++; };
  + int k = 0; auto f = [=]() { k++; };
"""

from ..module import Module
from ..rules import deleting, rewriting


class LambdaCapture(Module):
    name = "lambda_capture"
    languages = ("cpp",)
    delete = deleting(
        "LAMBDA @&|=|this|NAME ]",  # [&]
        "LAMBDA @& @NAME ]",  # [&column]
        "LAMBDA @& NAME ]|,",  # [&box, days]
        ") @mutable",
    )
    replace = rewriting({"LAMBDA @& ]": "="})
