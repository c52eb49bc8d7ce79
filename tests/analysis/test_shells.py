import pytest

from tests.support.offline import judged
from tests.support.sites import article, document, page, prose

SCRIPT = "<script src=/app.js></script>"
INTRO = f"<h1>Our shops</h1><p>{prose('intro', 3)}</p>"
REST = {f"/post{n}": page(article(n), around=SCRIPT) for n in range(8)}
WAITING = {
    "an empty box": page(f"{INTRO}<div id=finder></div>", around=SCRIPT),
    "a mount point": document(f"{INTRO}<div id=app></div>{SCRIPT}"),
    "a skeleton": page(f"{INTRO}<div class=card-skeleton></div>", around=SCRIPT),
    "a word": page(f"{INTRO}<p>Loading opening hours…</p>", around=SCRIPT),
    "a plea": document(f"<div id=root>{INTRO}<p>This shop needs JavaScript.</p></div>{SCRIPT}"),
}
COMPLETE = {
    "no sign": page(INTRO, around=SCRIPT),
    "no script": page(f"{INTRO}<div id=finder></div>"),
    "a widget outside the content": page(INTRO, around=f"<div id=app></div>{SCRIPT}"),
    "a plea in noscript": page(f"{INTRO}<noscript>Please enable JavaScript.</noscript>", around=SCRIPT),
    "a loading bay": page(f"{INTRO}<p>The loading bay is at the back.</p>", around=SCRIPT),
    "a long text": page(f"{article('shops')}<div id=finder></div>", around=SCRIPT),
}


def state(html, *paths):
    return judged(REST | dict.fromkeys(paths, html)).state(paths[0], "exact_duplicate")


@pytest.mark.parametrize("name", WAITING)
def test_a_few_pages_that_wait_for_a_script_are_not_judged_as_copies(name):
    result = judged(REST | dict.fromkeys(["/shops/leeds", "/shops/york"], WAITING[name]))
    assert result.state("/shops/york", "exact_duplicate") == "handled"
    assert [task for task in result.tasks if task["severity"] == "CRITICAL"] == []


@pytest.mark.parametrize("paths", [("/shop?id=1", "/shop?id=2"), ("/shop-1", "/shop-2", "/shop-3")])
def test_a_query_or_a_number_may_choose_what_the_script_shows(paths):
    assert state(WAITING["an empty box"], *paths) == "handled"


@pytest.mark.parametrize("name", COMPLETE)
def test_pages_that_wait_for_nothing_are_copies(name):
    assert state(COMPLETE[name], "/shops/leeds", "/shops/york") == "actionable"


@pytest.mark.parametrize("other", ["/shops/", "/en/shops", "/shops?sort=name", "/shops-copy"])
def test_one_waiting_page_at_two_addresses_is_a_copy(other):
    assert state(WAITING["an empty box"], "/shops", other) == "actionable"


def test_a_missing_page_with_an_empty_box_is_still_a_soft_404():
    html = page(f"<h1>Page not found</h1><p>{prose('lost', 3)}</p><div id=finder></div>", around=SCRIPT)
    assert judged(REST | {"/leeds": html, "/york": html}).state("/york", "soft_404") == "actionable"


def test_a_section_of_one_short_text_is_shells_unless_it_has_a_heading():
    paths = "/app/basket", "/app/orders", "/app/wishes"
    assert state(page(f"<p>{prose('notice', 3)}</p>", around=SCRIPT), *paths) == "handled"
    assert state(COMPLETE["no sign"], *paths) == "actionable"


@pytest.mark.parametrize(
    ("more", "expected"), [({"/item?product_id=2": page(article("other"))}, "actionable"), ({}, "handled")]
)
def test_one_product_that_is_reached_through_several_lists_is_no_shell(more, expected):
    paths = ["/item?product_id=1&maker_id=4", "/item?product_id=1&shelf_id=7"]
    result = judged(REST | more | dict.fromkeys(paths, WAITING["an empty box"]))
    assert result.state(paths[0], "exact_duplicate") == expected
