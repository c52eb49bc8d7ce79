"""What a site or a user can make large costs no more than its size, counted in calls and bytes."""

import gzip
import sys
import tracemalloc
import unicodedata
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy import Request, Spider
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.settings import Settings

from dupcrawl import limits
from dupcrawl.content.normalization import nfc, normalize
from dupcrawl.content.parsing.cost import TooCostly, excess_of
from dupcrawl.content.parsing.html import parse
from dupcrawl.content.parsing.metadata import read_metadata
from dupcrawl.content.parsing.sitemaps import read_sitemap_or_feed
from dupcrawl.crawling.traps.sessions import session_candidates
from dupcrawl.crawling.url_filter import refusal
from dupcrawl.downloadermiddlewares.decompression import DecompressionMiddleware
from dupcrawl.model import Kind, QueuedUrl
from dupcrawl.options.table import Options
from dupcrawl.urls import Scope, resolve
from dupcrawl.urls.differences import DIFFERENT_PATH, differences
from tests.support.hostile_input import URL, read_file, read_link, read_page
from tests.support.offline import judged
from tests.support.sites import prose


def each(piece, count):
    return "".join(map(piece.format, range(count)))


def calls_of(work):
    """How many functions are called, of Python's and built in."""
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        work()
    finally:
        sys.setprofile(None)
    return calls


def bytes_of(work):
    """The most memory that is held at once."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def audit_of_copies(query):
    text = f"<main><p>{prose('copy')}</p></main>"
    return judged({"/a": text, f"/a?{query}": text})


def scope_of(count):
    scope = Scope([f"site{n}.test" for n in range(count)], subdomains=True)
    return [f"http://other{n}.test/" in scope for n in range(count)]


GROWING = {
    "parameters like sessions": (calls_of, lambda n: read_link("/a?" + each("k{}=a1b2c3d4&", n))),
    "parameters on a long path": (bytes_of, lambda n: read_link(f"/{'a' * 50 * n}?" + each("k{}=1&", n))),
    "parameters of a copy": (calls_of, lambda n: audit_of_copies(each("k{}=1&", 2 * n))),
    "sites with subdomains": (calls_of, scope_of),
    "end tags after unclosed formatting": (
        calls_of,
        lambda n: excess_of(("<p>" + each("<b a={}>", 5 * n) + "<p>" + "</i>" * 5 * n).encode()),
    ),
    "noscript inside noscript": (bytes_of, lambda n: read_page("<svg>" + f"<noscript>{'a' * 500}" * n)),
    "headings over rows": (calls_of, lambda n: read_file("URL" + ",Clicks" * n + each("\nhttp://a.test/{},1", n))),
}


@pytest.mark.parametrize("name", GROWING)
def test_four_times_the_input_costs_about_four_times_as_much(name):
    cost_of, work = GROWING[name]
    work(1)
    assert cost_of(lambda: work(400)) < 6 * cost_of(lambda: work(100))


def base_of(length):
    return "http://a.test/".ljust(length - 1, "b") + "/"


@pytest.mark.parametrize("markup", ["<a href=p>", "<link rel=canonical href=p>", "<link rel=next href=#p>"])
def test_a_page_may_use_a_base_up_to_the_limit(markup):
    base = base_of(limits.BASE_LENGTH)
    metadata = read_metadata(parse(f"<base href={base}>{markup}"), URL, "utf-8")
    [target] = [*metadata.links.values(), *(declared.url for declared in metadata.declarations)]
    assert target.removesuffix("p") == base
    with pytest.raises(TooCostly, match="base of over 2,048 characters"):
        read_metadata(parse(f"<base href={base_of(limits.BASE_LENGTH + 1)}>{markup}"), URL, "utf-8")


def test_a_long_query_is_no_part_of_the_base():
    url = f"http://a.test/shop/list?q={'a' * 5_000}"
    html = "<a href=p><a href=' /p'><a href=?page=2><a href=#top><a href=' '><link rel=canonical href=''>"
    links = read_metadata(parse(html), url, "utf-8").links.values()
    assert list(links) == ["http://a.test/shop/p", "http://a.test/p", "http://a.test/shop/list?page=2", url]


def test_a_feed_on_too_long_a_base_is_not_read_and_says_so():
    xml = f"<feed xml:base='{base_of(limits.BASE_LENGTH + 1)}'><entry><link href='a'/></entry></feed>"
    feed = read_sitemap_or_feed(xml.encode(), URL)
    assert (feed.kind, feed.entries, feed.is_whole) == (Kind.FEED, [], False)
    assert feed.problems == ["has relative URLs on a base of over 2,048 characters and was not read"]


def test_a_long_namespace_changes_no_entry():
    xml = f"<urlset xmlns='http://{'a' * 5_000}'><url><loc>/a</loc></url></urlset>"
    assert [entry.url for entry in read_sitemap_or_feed(xml.encode(), URL).entries] == ["http://a.test/a"]


def test_a_host_ends_at_the_length_of_dns_but_a_login_does_not():
    assert resolve(f"http://{'a.' * 125}test/")
    assert resolve(f"http://{'a.' * 126}test/") is None
    assert resolve(f"http://{'@' * 200_000}a.test/") == "http://a.test/"


def test_a_path_of_forty_sections_is_told_from_a_cart_link():
    assert refusal(QueuedUrl(f"http://a.test{'/my' * 40}/x", depth=1), Options()) is None
    assert "cart" in refusal(QueuedUrl(f"http://a.test{'/my' * 40}/cart", depth=1), Options())


def test_a_named_session_is_tried_behind_any_number_of_tokens():
    candidates = session_candidates(f"{URL}&" + each("k{}=a1b2c3d4&", 100) + "PHPSESSID=1")
    assert len(candidates) == limits.SESSION_CANDIDATES
    assert candidates[0].name == "PHPSESSID"


def test_too_many_differing_parameters_make_another_address():
    assert len(differences(URL + each("&k{}=1", 50), URL)) == 50
    assert differences(URL + each("&k{}=1", 51), URL) == {DIFFERENT_PATH}


STACKS = st.text("\u0301\u0316\u0308\u0323\u0344\u0f73\u0f72\u05b0\U0001e94a", min_size=25, max_size=60)


@given(st.lists(st.tuples(st.sampled_from("aệ ᾳ"), STACKS).map("".join), max_size=3).map("".join))
def test_stacks_of_marks_are_normalized_as_unicode_says(text):
    assert nfc(text) == unicodedata.normalize("NFC", text)


def test_a_huge_stack_of_marks_loses_none():
    assert normalize("a" + "\u0301\u0316" * 50_000) == "á" + "\u0316" * 50_000 + "\u0301" * 49_999


def unpack(body, encodings):
    crawler = SimpleNamespace(
        stats=None,
        settings=Settings({"DOWNLOAD_MAXSIZE": limits.MIB}),
        signals=SimpleNamespace(connect=lambda *_: None),
    )
    middleware = DecompressionMiddleware(crawler=crawler)
    middleware.open_spider(Spider("any"))
    return middleware.process_response(Request(URL), Response(URL, headers={"Content-Encoding": encodings}, body=body))


def test_the_error_for_a_bomb_does_not_keep_what_was_unpacked():
    bomb, errors = gzip.compress(bytes(2 * limits.MIB)), []

    def refuse_many():
        for _ in range(20):
            with pytest.raises(IgnoreRequest) as refused:
                unpack(bomb, "gzip")
            errors.append(refused.value)

    assert bytes_of(refuse_many) < 8 * limits.MIB


def test_a_body_may_be_compressed_only_a_few_times():
    body = b"text"
    for _ in range(limits.CONTENT_ENCODINGS):
        body = gzip.compress(body)
    encodings = ",".join(["gzip"] * limits.CONTENT_ENCODINGS)
    assert unpack(body, encodings).body == b"text"
    with pytest.raises(ValueError, match="compressed over 5 times"):
        unpack(gzip.compress(body), f"{encodings},gzip")
