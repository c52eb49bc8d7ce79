"""What the report says has changed since the last audit."""

from playwright.sync_api import expect

from tests.support.audits import Audit, crawl, with_home
from tests.support.sites import article, page, serving


def test_the_report_opens_with_what_changed_and_a_chart(view, tmp_path):
    pages = {path: page(article(path.strip("/"))) for path in ("/a", "/a/", "/b", "/c")}
    site = with_home(pages)
    with serving(site) as server:
        first = crawl(tmp_path / "first", origin=server.origin, start=server.origin)
        del pages["/a/"]
        site.clear()
        site.update(with_home(pages | {f"{path}?ref=1": content for path, content in pages.items()}))
        second = crawl(tmp_path / "second", origin=server.origin, start=server.origin, since=str(first.out))
    expect(view(first).locator("#changes")).to_have_count(0)
    changes = view(second).locator("#overview > :first-child")
    expect(changes).to_contain_text("Duplicated pages rose from 2 to 6.")
    first_day, last_day = (label.partition(",") for label in changes.locator(".days > *").all_inner_texts())
    assert last_day[2].endswith("UTC") == (first_day[0] == last_day[0])  # audits of one day are told apart by the time
    expect(changes.locator("li .badge")).to_have_text(["New", "Gone"])
    expect(changes.locator("li a")).to_have_text([Audit(second.out).summary["tasks"][0]["title"]])
    assert changes.locator("circle").evaluate_all("all => all.map((dot) => dot.getAttribute('cy'))") == [
        "66.7%",
        "0.0%",
    ]
