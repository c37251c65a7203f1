"""A lambda does not capture what it uses, or captures a copy of what it changes."""

from ..module import Module
from ..rules import deleting, rewriting


class LambdaCapture(Module):
    name = "lambda_capture"
    languages = ("cpp",)
    delete = deleting(
        "LAMBDA @&|=|this|NAME ]", "LAMBDA @& @NAME ]", "LAMBDA @& NAME ]|,", ") @mutable"
    )
    replace = rewriting({"LAMBDA @& ]": "="})
