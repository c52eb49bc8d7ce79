"""A list that gives no page fails for the reason why, and not for some warning about its file."""

import pytest

from dupcrawl.errors import AuditError
from tests.support.sites import article, page, redirect
from tests.support.without_http import audit

MOVED = {f"/{name}": redirect(f"https://new.test/{name}") for name in "ab"}


@pytest.fixture
def listed(tmp_path):
    (path := tmp_path / "urls.txt").write_text("https://shop.test/a\nhttps://shop.test/b\nnot a URL\n")
    return path


@pytest.mark.parametrize(
    ("site", "options", "reason"),
    [
        (MOVED, {}, "2 of the 2 URLs redirect to new.test, which is not audited"),
        ({"/a": redirect("/a2"), "/a2": MOVED["/a"], "/b": MOVED["/b"]}, {}, "2 of the 2 URLs redirect to new.test"),
        ({}, {}, "None of the 2 URLs gave an HTML page; https://shop.test/a answered 404."),
        ({"/a": redirect("/b"), "/b": redirect("/a")}, {}, "https://shop.test/a redirects in a circle."),
        ({}, {"deny": "shop"}, "No URL of the list was fetched, because they match deny."),
    ],
)
def test_the_reason(site, options, reason, listed, out):
    with pytest.raises(AuditError, match=reason):
        audit(site, out, start=None, urls=str(listed), **options)


def test_one_url_of_the_new_site_has_its_pages_audited(listed, out):
    listed.write_text(listed.read_text() + "https://new.test/a\n")
    site = MOVED | {f"https://new.test/{name}": page(article(name)) for name in "ab"}
    assert audit(site, out, start=None, urls=str(listed)).rows["https://new.test/b"]["outcome"] == "page"
