"""Navigation and print in Firefox."""

import subprocess
from base64 import b64decode

import pytest

from tests.end_to_end.report.firefox import firefox
from tests.support.programs import require


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as driven:
        yield driven


def test_links_sorting_and_back_keep_the_readers_place(tab, varied):
    task = next(task for task in varied.summary["tasks"][:3] if task["cause"] == "similar_pages")
    tab.open(varied)
    tab.click(f".cards h3 a[href$='{task['task_id']}']")
    tab.wait_for("document.body.dataset.view === 'task'")
    assert tab.text("#drawn h1") == task["title"]
    tab.click("#drawn th button")
    assert tab.text("#drawn tbody .url") == "/towns/t0"

    tab.click("#drawn a[href^='#group=']")
    tab.wait_for("document.body.dataset.view === 'group' && !document.querySelector('[aria-busy]')")
    link = "#drawn section:last-child tbody tr:nth-child(30) a"  # below the texts, which come late
    tab.evaluate(f"document.querySelector('{link}').scrollIntoView({{block: 'center'}})")
    top = tab.evaluate(f"document.querySelector('{link}').getBoundingClientRect().top")
    path = tab.text(link)
    tab.click(link)
    tab.wait_for("document.body.dataset.view === 'url'")
    assert tab.text(".address").endswith(path)
    tab.send("Back")
    tab.wait_for(f"document.activeElement.textContent === '{path}'")
    assert tab.evaluate("document.activeElement.getBoundingClientRect().top") == pytest.approx(top, abs=2)
    tab.send("Back")
    tab.wait_for("document.body.dataset.view === 'task'")
    assert tab.text("#drawn tbody .url") == "/towns/t0"


def test_print_gives_a_few_pages_with_every_task(tab, varied):
    tab.open(varied)
    document = b64decode(tab.send("Print", page={"width": 21, "height": 29.7}))
    text = subprocess.run(
        [require("pdftotext"), "-", "-"], input=document, capture_output=True, check=True
    ).stdout.decode()
    words = " ".join(text.split())
    assert all(heading in words for heading in ("Forecast", "In this summary", "What was checked", "Terms"))
    assert words.count("Done when") == len(varied.summary["tasks"])
    assert text.count("\f") <= 10
