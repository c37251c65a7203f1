"""Replies go through a real chat server, the guard and the graft."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from repairforge.verify import verify_code

MEAN = '''\
def mean_price(orders, digits=2):
    """Rounded."""
    # Some orders are free.
    prices = [order["price"] for order in orders]
    return round(average(prices), digits)  # Never negative.
'''
AVERAGE = "def average(values):\n    return sum(values) / len(values)\n\n\n"
SHOUT = "def shout(text: str):\n    loud = text.uppercase()\n    return loud + '!'\n"
NAME_OF = "def name_of(user):\n    return user.name\n"
MAIL_OF = "def mail_of(user):\n    return user.email\n"
HOST_OF = "def host_of(url):\n    return url.rsplit(':', 1)[0]\n"


def fenced(code):
    return f"Here it is.\n```python\n{code}```\nThat should do."


def review(chat, code, reply, context=""):
    return verify_code(code, context, chat(fenced(reply)).options(retries=0))


def test_a_real_helper_is_taken_and_the_authors_text_stays(chat):
    bare = (
        "def mean_price(orders, digits = 2):\n  prices = [order['price'] for order in orders]\n"
        "  return round(average(prices), digits)\n"
    )
    extras = "import os\n\ndef unused(): return os.sep\n"
    result = review(chat, MEAN, extras + bare + AVERAGE + "print(mean_price([]))\n")
    assert (result.repaired, result.status) == (AVERAGE + MEAN, "sound")


@pytest.mark.parametrize(
    ("code", "reply", "repaired"),
    [
        (SHOUT, SHOUT.replace("uppercase", "upper"), None),
        (MEAN, MEAN.replace("average(prices)", "sum(prices) / len(prices)"), None),
        (NAME_OF, NAME_OF.replace(".name", "['name']"), None),
        ("x = 'a'.decode('ascii')\n", "x = 'a'\n", None),
        ("import os\nos.path.getcwd()\n", "import os\nos.getcwd()\n", None),
        ("def f(x):\n    return f'{x.big()}'\n", "def f(x):\n    return f'{x.upper()}'\n", None),
        ("xs = []\nxs.push(1)\nprint(xs)\n", "xs = []\nxs.append(1)\nprint(xs)\n", None),
        (
            "def f(x):\n    return x < MOST\n",
            "MOST = 9\n\n\ndef f(x):\n    return x < MOST\n",
            None,
        ),
        (
            "def f(x):\n    return yaml.dump(x)\n",
            "import yaml\n\n\ndef f(x):\n    return yaml.dump(x)\n",
            None,
        ),
        (
            MEAN,
            MEAN.replace("average", "statistics.fmean"),
            "import statistics\n\n\n" + MEAN.replace("average", "statistics.fmean"),
        ),
        (
            SHOUT.replace("    ", "\t").replace("\n", "\r\n"),
            SHOUT.replace("uppercase", "upper"),
            SHOUT.replace("    ", "\t").replace("\n", "\r\n").replace("uppercase", "upper"),
        ),
    ],
)
def test_a_repair_within_the_question_is_taken(chat, code, reply, repaired):
    result = review(chat, code, reply)
    assert (result.refusals, result.repaired) == ([], repaired or reply)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("x.push(y)", "x.append(y)"),
        ("x.length", "len(x)"),
        ("x.contains(y)", "y in x"),
        ("x.iteritems()", "x.items()"),
        ("x.isAlive()", "x.is_alive()"),
        ("x.title", "x['title']"),
        ("x.total", "x.get('total')"),
        ("helper(x.split(y))", "x.partition(y)"),
    ],
)
def test_an_attribute_of_an_unknown_type_may_get_a_better_known_spelling(chat, old, new):
    code, reply = (f"def f(x, y):\n    return {value}\n" for value in (old, new))
    result = review(chat, code, reply)
    assert (result.refusals, result.repaired) == ([], reply)


@pytest.mark.parametrize(
    ("code", "reply", "reason"),
    [
        (MEAN, AVERAGE + MEAN + "def (", "does not parse"),
        (MEAN, AVERAGE, "leaves out `mean_price`"),
        (MEAN, AVERAGE + MEAN.replace("digits=2", "digits=3"), "signature"),
        (MEAN, MEAN.replace("digits=2", "average, digits=2"), "signature"),
        (MEAN, AVERAGE + "async " + MEAN, "signature"),
        (MEAN, AVERAGE + MEAN.replace('"price"', '"cost"'), "not in question"),
        (MEAN, AVERAGE + MEAN.replace(", digits)", ", 0)"), "not in question"),
        (MEAN, AVERAGE + MEAN.replace("    prices =", "    orders.pop()\n    prices ="), "adds"),
        (MEAN, AVERAGE + MEAN.replace("    prices =", "    return 0\n    prices ="), "adds"),
        (MEAN, MEAN.replace("average(prices)", "0"), "drops `prices`"),
        (MEAN, MEAN.replace("average", "work_out"), "new undefined name, `work_out`"),
        (MEAN, AVERAGE.replace("sum", "add_up") + MEAN, "new undefined name, `add_up`"),
        (MEAN, "from utils import average\n" + MEAN, "nothing shows"),
        (MEAN, "from math import average\n" + MEAN, "nothing shows"),
        (MEAN, "def average(values):\n    return average(values)\n" + MEAN, "without end"),
        (MEAN, MEAN, "not repaired"),
        (SHOUT, SHOUT.replace("uppercase", "to_upper"), "new bug"),
        (SHOUT, SHOUT.replace("text.uppercase()", "text"), "deletes"),
        (NAME_OF, NAME_OF.replace(".name", ".full_name"), "nothing shows"),
        (NAME_OF, NAME_OF.replace(".name", ""), "deletes"),
        (NAME_OF, NAME_OF.replace(".name", ".name.strip()"), "not in question"),
        (NAME_OF, NAME_OF.replace(".name", ".name + 1"), "not in question"),
        (
            "def first(row):\n    return row.split(',')[0]\n",
            "def first(row):\n    return row.split(';')[1]\n",
            "not in question",
        ),
        (MAIL_OF, MAIL_OF.replace(".email", ".flags"), "more right than `user.email`"),
        (MAIL_OF, MAIL_OF.replace(".email", "['login']"), "only the attribute"),
        (MAIL_OF, MAIL_OF.replace("user.email", "[one for one in user]"), "only the attribute"),
        (MAIL_OF, MAIL_OF.replace(".email", ".strip().title()"), "only the attribute"),
        (MAIL_OF, MAIL_OF.replace("    return", "    n = 1\n    return"), "adds"),
        (HOST_OF, HOST_OF.replace("rsplit", "split"), "nothing shows to be wrong"),
        (HOST_OF, HOST_OF.replace("url.rsplit(':', 1)", "list(url)"), "nothing shows to be wrong"),
        ("def f(xs):\n    xs.sort()\n    return xs\n", "def f(xs):\n    return xs\n", "xs.sort()"),
    ],
)
def test_a_reply_that_makes_things_worse_is_refused(chat, code, reply, reason):
    result = review(chat, code, reply)
    assert result.repaired == code
    assert reason in result.refusals[0]


@pytest.mark.parametrize(
    "stub",
    [
        "def average(values):\n    pass\n",
        'def average(values):\n    """The mean."""\n    ...\n',
        "def average(values):\n    raise NotImplementedError\n",
        "def average(values):\n    # TODO\n    return 0.0\n",
        "def average(values):\n    print(values)\n    return values\n",
        "average = lambda values: None\n",
        "average = None\n",
        "class average:\n    pass\n",
    ],
)
def test_a_stub_is_refused(chat, stub):
    result = review(chat, MEAN, stub + MEAN)
    assert result.repaired == MEAN
    assert "stub" in result.refusals[0]


def test_a_refusal_is_retried_with_its_reason(chat):
    server = chat(fenced("def average(values): pass\n" + MEAN), fenced(AVERAGE + MEAN))
    assert verify_code(MEAN, options=server.options()).repaired == AVERAGE + MEAN
    assert "defines `average` as a stub" in server.prompts[1]


@pytest.mark.parametrize("retries", [0, 2])
def test_retries_are_bounded_and_then_the_original_stands(chat, retries):
    server = chat(*(f"I cannot help with that, part {n}." for n in range(9)))
    result = verify_code(MEAN, options=server.options(retries=retries))
    assert (result.repaired, result.status) == (MEAN, "broken")
    assert len(server.asked) == len(result.refusals) == 1 + retries


def test_a_model_that_repeats_itself_is_not_asked_again(chat):
    server = chat(fenced(MEAN))
    verify_code(MEAN, options=server.options(retries=5))
    assert len(server.asked) == 2


def test_the_model_may_say_that_an_unknown_node_is_right(chat):
    result = review(chat, NAME_OF, NAME_OF)
    assert (result.repaired, result.refusals, result.repairs) == (NAME_OF, [], [])


def test_each_definition_is_asked_about_alone_and_sound_ones_are_not_sent(chat):
    sound = "def secret():\n    return 12345\n\n\n"
    server = chat(fenced(AVERAGE + MEAN), fenced(SHOUT.replace("uppercase", "upper")))
    result = verify_code(sound + MEAN + SHOUT, options=server.options())
    assert result.repaired == sound + AVERAGE + MEAN + SHOUT.replace("uppercase", "upper")
    assert "12345" not in "".join(server.prompts)
    assert "of type `str`" in server.prompts[1]


def test_a_helper_that_two_functions_lack_is_asked_for_once(chat):
    server = chat(fenced(AVERAGE + MEAN))
    result = verify_code(MEAN + "def g(xs):\n    return average(xs)\n", options=server.options())
    assert (result.status, len(server.asked)) == ("sound", 1)


def test_a_body_is_repaired_below_a_signature_in_the_context(chat):
    context, _, body = MEAN.partition("\n")
    result = review(chat, body, AVERAGE + MEAN, context)
    exec(f"{context}\n{result.repaired}", names := {})
    assert names["mean_price"]([{"price": 1}, {"price": 2}]) == 1.5


def test_a_statement_that_also_stands_elsewhere_is_not_lost(chat):
    code = "print(1)\ndef f(): ...\nprint(1)\n'a'.big()\n"
    assert review(chat, code, "print(1)\n'a'.upper()\n").repaired == code.replace("big", "upper")


def test_a_method_is_repaired_within_its_class(chat):
    code = "class A:\n    n = 1\n\n    def f(self):\n        return 'a'.uppercase()\n"
    fixed = code.replace("uppercase", "upper")
    assert review(chat, code, fixed).repaired == fixed


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from((AVERAGE + MEAN + SHOUT).splitlines(keepends=True)), max_size=8))
def test_whatever_lines_a_reply_has_the_code_stays_python_and_keeps_its_sound_lines(chat, lines):
    result = review(chat, MEAN, "".join(lines))
    assert result.status != "unreadable"
    assert MEAN.partition("    return")[0] in result.repaired
