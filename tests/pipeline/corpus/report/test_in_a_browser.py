import os
import shutil

import pytest
from repairforge.pipeline.corpus.report import report_corpus

BROWSER, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (BROWSER and DRIVER), reason="chromium is not installed")
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
)
MARKUP = """</script></style>"'><script>document.title='ran'</script><img src=x>{{7*7}}<!--&lt;"""


def edit(module):
    return [
        {"module": module, "action": "delete", "line": 2, "column": 1, "before": "", "after": ""}
    ]


@pytest.fixture(scope="module")
def page(corpus_of):
    plain = {"error_class": "plain", "edits": edit("syntax"), "target_line": 2, "error_line": 2}
    texts = dict.fromkeys(("program_id", "error_message", "error_class", "target_text"), MARKUP)
    marked = plain | texts | {"broken_code": f"{MARKUP}\n" * 9, "edits": edit(MARKUP)}
    far = plain | {"language": "cpp", "error_line": 7, "program_id": "Far" * 60}
    corpus = corpus_of(marked, far, *[plain] * 20, licenses={MARKUP: 1}, compilers=[MARKUP])
    report_corpus(corpus)
    return (corpus / "report.html").as_uri()


@pytest.fixture(scope="module")
def chromium():
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = BROWSER
    for flag in FLAGS:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


@pytest.fixture
def browser(chromium, page):
    chromium.get(page)
    yield chromium
    assert chromium.get_log("browser") == []


def find(browser, selector):
    return browser.find_element("css selector", selector)


def shown(browser):
    return len(browser.find_elements("css selector", ".example:not([hidden])"))


def test_markup_in_any_field_appears_as_text(browser):
    find(browser, ".example summary").click()
    for selector in (".broken code", ".repaired code", ".tag", ".about > :last-child"):
        assert find(browser, f".example {selector}").text == MARKUP
    assert find(browser, ".example details code").text == "\n".join([MARKUP] * 5)
    assert all(MARKUP in find(browser, part).text for part in (".message", "#classes", "footer"))
    assert browser.title.endswith("repairforge report")
    assert [one.tag_name for one in browser.find_elements("css selector", "script, img")] == [
        "script"
    ]
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_examples_are_paged_and_filtered(browser):
    assert shown(browser) == 12
    find(browser, "#more").click()
    assert (shown(browser), find(browser, "#more").is_displayed()) == (22, False)
    find(browser, "[name=text]").send_keys("farFAR")
    assert (shown(browser), find(browser, "#matches").text) == (1, "1 of 22 examples")
    find(browser, "[name=language] [value=c]").click()
    assert shown(browser) == 0
    find(browser, "[type=reset]").click()
    find(browser, "[name=place] [value='on another line']").click()
    assert "FarFar" in find(browser, ".example:not([hidden])").text


@pytest.mark.parametrize("chart", ["#mistakes", "#classes"])
def test_pressing_a_bar_shows_its_examples(browser, chart):
    find(browser, f"{chart} button.bar:nth-of-type(2)").click()
    assert shown(browser) == 1
    assert MARKUP in find(browser, ".example:not([hidden])").text


@pytest.mark.parametrize("width", [320, 700, 1400])
def test_the_page_fits_the_window(browser, width):
    window = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", window)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
