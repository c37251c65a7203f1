import pytest
from repairforge.verify import VerifyOptions, verify_code
from repairforge.verify.code_blocks import code_in_reply

CODE = "def f(text: str):\n    return helper(text.lower())\n"
OTHER = "def f(other):\n    return 1\n"


@pytest.mark.parametrize("strategy", ["general", "paper"])
def test_a_baseline_takes_any_reply_less_the_context(chat, strategy):
    server = chat(f"```python\nimport os\n\n{OTHER}```")
    assert verify_code(CODE, "import os\n", server.options(strategy=strategy)).repaired == OTHER
    assert f"import os\n{CODE}" in server.prompts[0]


def test_the_paper_chains_its_questions_after_worked_examples(chat):
    server = chat(CODE)
    verify_code(CODE, options=server.options(strategy="paper"))
    _, *examples, last = (one["content"] for one in server.asked[0].body["messages"])
    assert [one.partition("\n")[0] for one in examples] == ["<CODE>", "<CORRECTION>"] * 2
    about_name, about_attribute = last.partition("<QUESTION>\n")[2].split("\n")
    assert "`helper`" in about_name
    assert "`text.lower`" in about_attribute


@pytest.mark.parametrize("strategy", ["paper", "default"])
def test_there_are_five_rephrasings_of_each_question(strategy):
    asked = [
        verify_code("helper(x.y)", "x = z", VerifyOptions(strategy=strategy, phrasing=at)).questions
        for at in range(6)
    ]
    assert len({question.text for questions in asked for question in questions}) == 12


@pytest.mark.parametrize(
    ("code", "settings"),
    [
        ("x = math.sqrt(2)\n", {}),
        ("def (", {}),
        ("", {"strategy": "general"}),
        ("x = 1\n", {"strategy": "paper"}),
        (CODE, {"questions_only": True}),
    ],
)
def test_nothing_is_sent_when_there_is_nothing_to_ask(chat, code, settings):
    server = chat(OTHER)
    verify_code(code, options=server.options(**settings))
    assert server.asked == []


@pytest.mark.parametrize(
    "reply",
    [
        OTHER,
        f"<CORRECTION>\n{OTHER}</CORRECTION>",
        f"Sure!\n\n```Python\n{OTHER}```\nUse it so:\n```python\nf(1)\n```",
        f"Before:\n```py\n{CODE}```\nAfter:\n~~~python3\n{OTHER}~~~",
        f"```sh\npip install f\n```\n```\n{OTHER}```",
        f"<think>\n```python\n{CODE}```\n</think>\n{OTHER}",
        f"{OTHER}```\nThat is all.",
        "1. Like this:\n   ```python\n   def f(other):\n       return 1\n   ```",
    ],
)
def test_the_code_is_found_in_a_reply(reply):
    assert code_in_reply(reply, CODE, cut_off=False) == OTHER


def test_a_helper_in_a_block_of_its_own_is_kept():
    helper = "def helper(x):\n    return x + 1\n"
    text = f"First:\n```python\n{helper}```\nThen:\n```python\n{CODE}```\n```python\nf('a')\n```\n"
    assert code_in_reply(text, CODE, cut_off=False) == f"{helper}\n\n{CODE}"
    assert verify_code(text).repaired == f"{helper}\n\n{CODE}"


def test_a_fence_in_a_docstring_is_not_taken_for_the_codes_own():
    code = 'def f():\n    """\n    ```python\n    f()\n    ```\n    """\n'
    assert verify_code(code).repaired == code
    assert verify_code(f"```python\n{code}```\n").repaired == code
