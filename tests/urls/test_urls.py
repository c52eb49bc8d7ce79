from urllib.parse import quote, unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dupcrawl.urls import Scope, resolve, split
from dupcrawl.urls.differences import differences

BASE = "https://shop.example/a/b?q=1"


@pytest.mark.parametrize(
    ("reference", "url"),
    [
        ("HTTP://Shop.Example:80", "http://shop.example/"),
        ("https://shop.example:80/", "https://shop.example:80/"),
        ("/x/../%74h%c3%a9#top", "https://shop.example/th%C3%A9"),
        (" ../thé d\n", "https://shop.example/th%C3%A9%20d"),
        ("c//d/.", "https://shop.example/a/c//d/"),
        ("/%2e%2E/%2f?b=&a&%41", "https://shop.example/%2F?b=&a&A"),
        ("?z", "https://shop.example/a/b?z"),
        ("#only", BASE),
        ("\\c\\d?e\\f", "https://shop.example/c/d?e%5Cf"),
        ("//user:pw@Bücher.example/100%", "https://xn--bcher-kva.example/100%25"),
        ("http://straße.example/", "http://xn--strae-oqa.example/"),
        ("http://[0:0::1]:8080", "http://[::1]:8080/"),
        *(
            (bad, None)
            for bad in ("http://[shop", "mailto:a@b", "javascript:x()", "file:///etc", "http://a b/", "//h:99999")
        ),
    ],
)
def test_one_spelling(reference, url):
    assert resolve(reference, BASE) == url


def test_a_query_is_sent_in_the_encoding_of_its_page():
    assert resolve("/é?q=é", BASE, "cp1252") == "https://shop.example/%C3%A9?q=%E9"


@given(st.text(st.characters(codec="utf-8") | st.sampled_from("/.%?#&=:\\2eE4a1[]@")))
def test_identity_is_idempotent_and_ascii(reference):
    if url := resolve(reference, BASE):
        assert resolve(url) == url == split(url).url
        assert url.isascii()


SEGMENTS = st.lists(st.text("aB~-é ж", min_size=1), min_size=1, max_size=4)


@given(SEGMENTS)
def test_spellings_of_one_url_meet_and_variants_stay_apart(segments):
    path = "/" + "/".join(segments) + "x"
    url = resolve(path, BASE)
    escaped = "/".join("".join(f"%{byte:02x}" for byte in segment.encode()) for segment in path.split("/"))
    assert url == resolve(escaped, BASE) == resolve(f"HTTPS://SHOP.example:443/y/..{quote(path)}#f")
    assert unquote(split(url).path) == path
    variants = [path, f"{path}/", path.upper(), f"{path}?a", f"{path}?a=", f"{path}?a&b", f"{path}?b&a"]
    assert len({resolve(variant, BASE) for variant in variants}) == len(variants)


def test_scope():
    scope = Scope(["shop.example", "127.0.0.1:8000"], subdomains=False)
    inside = ["http://shop.example/", "https://www.shop.example/", "https://127.0.0.1:8000/"]
    outside = [
        "https://shop.example:8443/",
        "https://m.shop.example/",
        "http://127.0.0.1/",
        "http://www.127.0.0.1:8000/",
    ]
    assert [url for url in inside + outside if url in scope] == inside
    wider = Scope(["shop.example"], subdomains=True)
    assert "https://m.shop.example/" in wider
    assert "https://myshop.example/" not in wider


@pytest.mark.parametrize(
    ("url", "causes"),
    [
        ("https://h.example/d/?a=1&b=2", set()),
        ("https://h.example/d/?b=2&a=1", {"parameter_order"}),
        ("https://h.example/d/?a=3&b=2&utm=x", {"parameter:a", "parameter:utm"}),
        ("https://h.example/d?a=1&b=2", {"trailing_slash"}),
        ("https://h.example/D/index.php?a=1&b=2", {"letter_case", "index_file"}),
        ("http://www.h.example/d/?a=1&b=2", {"scheme", "host"}),
        ("https://h.example/e?a=1&b=2", {"different_path"}),
    ],
)
def test_differences(url, causes):
    assert differences(url, "https://h.example/d/?a=1&b=2") == causes


@given(st.text("ab./~-", min_size=1, max_size=12), st.sampled_from(["/", "/x", "/x/y/", "/x/y?q=1/2"]))
def test_a_plain_path_resolves_as_it_does_the_long_way(path, base):
    base = f"https://shop.test{base}"
    assert resolve(path, base) == resolve(f"{path}#fragment", base)
