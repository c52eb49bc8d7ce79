"""A page's path, with * for what varies."""

import pytest

from tests.support.offline import judged
from tests.support.pages import in_language
from tests.support.sites import Reply, article, page

NAMES = ["kettle", "lamp", "rug"]


@pytest.mark.parametrize(
    ("paths", "patterns"),
    [
        ([f"/product/{name}/" for name in NAMES], {"/product/*/"}),
        (["/about", "/contact", "/terms"], {"/about", "/contact", "/terms"}),
        ([f"/post-{n}x.html" for n in range(8)], {"/*.html"}),
        (["/node/1", "/node/22", "/news/7-a-walk"], {"/node/*", "/news/*"}),
        ([f"/shop/{name}{end}" for name in NAMES for end in ("", "/reviews/add")], {"/shop/*", "/shop/*/reviews/add"}),
        ([f"/blog/{name}" for name in (*NAMES, "page/2")], {"/blog/*", "/blog/page/*"}),
        ([f"/{part}/{part}-{name}" for part in ("a", "b", "c") for name in NAMES], {"/a/*", "/b/*", "/c/*"}),
        ([f"/{code}/tags/{name}" for code in ("en", "de") for name in NAMES], {"/*/tags/*"}),
        ([f"{prefix}/tags/{name}" for prefix in ("", "/de") for name in NAMES], {"/tags/*"}),
        ([f"/docs/{version}/{name}" for version in ("1.0", "2.0") for name in NAMES], {"/docs/*/*"}),
        (["/index.php?id=1", "/index.php?id=2"], {"/index.php"}),
    ],
)
def test_the_patterns_of_a_site(paths, patterns):
    site = {path: in_language("de" if path.startswith("/de/") else "en", page(article(path))) for path in paths}
    assert {row["url_pattern"] for row in judged(site).rows.values()} == patterns


def test_a_url_without_a_page_has_none():
    assert judged({"/": page(article("a")), "/gone": Reply(status=404)}).rows["/gone"]["url_pattern"] is None
