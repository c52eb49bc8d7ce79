"""Each criterion for the URL to keep. The winner of a case would lose by the next criterion."""

import pytest

from tests.judging.pages import A, linking
from tests.support.offline import judged
from tests.support.sites import NOINDEX, canonical, page

PLAIN = page(A)
HTTP = "http://shop.test"


def case(site, kept, because, **how):
    return pytest.param(site, kept, because, how, id=because)


@pytest.mark.parametrize(
    ("site", "kept", "because", "how"),
    [
        case({"/a": page(A, NOINDEX), "/b": page(A, canonical("/a"))}, "/b", "is indexable"),
        case(
            {"/a": page(A, canonical("/gone")), "/b": PLAIN, "/c": page(A, canonical("/a"))},
            "/b",
            "names no other canonical",
        ),
        case(
            {"/a": PLAIN, "/b": page(A, canonical("/b"))},
            "/b",
            "is named as canonical by the most members",
            sitemap=["/a"],
        ),
        case({"/a": PLAIN, f"{HTTP}/b": PLAIN}, f"{HTTP}/b", "is in a sitemap", sitemap=[f"{HTTP}/b"]),
        case({f"{HTTP}/a": PLAIN, "/b?x": PLAIN}, "/b?x", "uses https"),
        case({"/a?x": PLAIN, "/long": PLAIN, "/": linking("/a?x")}, "/long", "has no query"),
        case({"/a": PLAIN, "/long": PLAIN, "/": linking("/long")}, "/long", "has the most internal links"),
        case({"/aa": PLAIN, "/b": PLAIN}, "/b", "is the shortest"),
        case({"/b": PLAIN, "/a": PLAIN}, "/a", "comes first in alphabetical order"),
    ],
)
def test_a_criterion_outranks_the_next(site, kept, because, how):
    cluster = judged(site, **how).cluster(kept)
    assert (cluster["preferred_url"], cluster["preferred_because"]) == (kept, f"It {because}.")


def test_every_criterion_that_narrowed_the_choice_is_named():
    site = {"/a": page(A, NOINDEX), "/b?x": PLAIN, "/cc": PLAIN, "/d": PLAIN}
    assert judged(site).cluster("/a")["preferred_because"] == "It is indexable, has no query and is the shortest."


def test_a_consolidated_cluster_keeps_its_target():
    cluster = judged({"/a": page(A, canonical("/long?x")), "/long?x": PLAIN}, sitemap=["/a"]).cluster("/a")
    assert (cluster["preferred_url"], cluster["resolution"]) == ("/long?x", "canonical")
