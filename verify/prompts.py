"""What is said to the model."""

import re
from collections.abc import Sequence

from ..llm.client import Message

GENERAL_QUESTION = "Can you improve this code or correct its bugs please ?"

# The first of each is the template; the other five are its rephrasings.
NAME_TEMPLATES = (
    "Is each of these defined before it is used: {nodes}? If not, implement it or replace it.",
    "Does the code rely on something that does not exist, namely {nodes}? If so, write it.",
    "Check whether {nodes} would raise a NameError, and if it would, supply the definition.",
    "Nothing seems to define {nodes}. Can you confirm that, and add what is missing?",
    "Where do these come from: {nodes}? Give a working definition for any that has none.",
    "Make sure that {nodes} can be resolved when the code runs. Define whatever cannot.",
)
ATTRIBUTE_TEMPLATES = (
    "Does each of these attributes exist on its object: {nodes}? Repair any that does not.",
    "Could any of {nodes} raise an AttributeError? If so, change only that access.",
    "Check that the objects in {nodes} really have those attributes, and fix the ones that fail.",
    "Are {nodes} valid for the types involved? Replace each invalid one with one that works.",
    "Look at these attribute accesses: {nodes}. Keep the real ones and correct the invented ones.",
    "Make sure that {nodes} will be found when the code runs. Rewrite whichever will not.",
)

_INSTRUCTION = (
    "You check Python code. Answer the QUESTION about the CODE with a CORRECTION: the whole code, "
    "changed only where the question finds a real bug. Keep everything else as it is."
)
_INITIALS = """\
def initials(name):
    words = name.split()
    return "".join(word[0].{}() for word in words)
"""
_MEAN_PRICE = """\
def mean_price(orders):
    return average([order.get("price") for order in orders])
"""
_AVERAGE = """\
def average(values):
    return sum(values) / len(values)


"""


def general_prompt(code: str) -> list[Message]:
    return [_user(f"{GENERAL_QUESTION}\n{_fenced(code)}")]


def few_shot_prompt(
    code: str, questions: Sequence[str], phrasing: int, surroundings: str = ""
) -> list[Message]:
    """Two worked examples, in each of which a node that is asked about stays, and then the code."""
    about_names, about_attributes = NAME_TEMPLATES[phrasing], ATTRIBUTE_TEMPLATES[phrasing]
    first = [about_attributes.format(nodes="`name.split`, `word[0].uppercase`")]
    second = [about_names.format(nodes="`average`"), about_attributes.format(nodes="`order.get`")]
    return [
        {"role": "system", "content": _INSTRUCTION},
        _asking(_INITIALS.format("uppercase"), first),
        _correction(_INITIALS.format("upper")),
        _asking(_MEAN_PRICE, second),
        _correction(_AVERAGE + _MEAN_PRICE),
        _asking(code, questions, surroundings),
    ]


def retry_prompt(asked: list[Message], code: str, reason: str) -> list[Message]:
    objection = f"That CORRECTION is refused: {reason}. Give the whole CORRECTION again."
    return [*asked, _correction(code), _user(objection)]


def _asking(code: str, questions: Sequence[str], surroundings: str = "") -> Message:
    known = f"Already defined:\n{_fenced(surroundings)}\n" if surroundings else ""
    chain = "\n".join(questions)
    return _user(f"{known}<CODE>\n{_fenced(code)}\n<QUESTION>\n{chain}")


def _correction(code: str) -> Message:
    return {"role": "assistant", "content": f"<CORRECTION>\n{_fenced(code)}"}


def _user(text: str) -> Message:
    return {"role": "user", "content": text}


def _fenced(code: str) -> str:
    marks = max(["``", *re.findall("`+", code)], key=len) + "`"
    return f"{marks}python\n{code.rstrip()}\n{marks}"
