import gzip

import pytest

from dupcrawl import limits
from dupcrawl.content.parsing.sitemaps import Entry, read_sitemap_or_feed
from dupcrawl.urls import key_of

A, B = "http://a.test/a?x=1&y=2", "http://a.test/th%C3%A9"
ENTRIES = "<url><loc>\n http://a.test/a?x=1&amp;y=2 </loc></url><url><loc>http://a.test/thé</loc></url>"
SITEMAP = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{ENTRIES}</urlset>'
FORMS = {
    "plain": SITEMAP,
    "after noise": f"\ufeff\nWarning: x<?xml version='1.0'?><!-- <html> -->{SITEMAP}<!-- cached -->",
    "prefixed": SITEMAP.replace("<", "<s:").replace("<s:/", "</s:").replace("xmlns", "xmlns:s"),
    "loose ampersand": SITEMAP.replace("&amp;", "&"),
    "cdata": SITEMAP.replace("http://a.test/a?x=1&amp;y=2", f"<![CDATA[{A}]]>"),
    "utf-16": f'<?xml version="1.0" encoding="UTF-16"?>{SITEMAP}'.encode("utf-16"),
    "latin-1": f'<?xml version="1.0" encoding="ISO-8859-1"?>{SITEMAP}'.encode("latin-1"),
    "gzip": gzip.compress(SITEMAP.encode()),
    "gzip twice": gzip.compress(gzip.compress(SITEMAP.encode())),
    "gzip in two members": gzip.compress(SITEMAP[:90].encode()) + gzip.compress(SITEMAP[90:].encode()),
    "text": f"\ufeff{A}\r\n\r\nhttp://a.test/thé\r\n",
    "rss": f"<rss><channel><link>/</link><item><link>{A}</link></item><item><link>{B}</link></item></channel></rss>",
    "rss with permalinks": f"<rss><item><guid>{A}</guid></item><item><link/><guid>{B}</guid></item>"
    f'<item><guid isPermaLink="false">{B}2</guid></item><item><guid>17</guid></item></rss>',
    "xml:base": '<feed xml:base="/deep/er/"><entry xml:base="../"><link href="../a?x=1&amp;y=2"/></entry>'
    '<entry><link href="../../thé"/></entry></feed>',
    "atom": f'<feed><entry><link rel="edit" href="/e"/><link href="{A}"/></entry>'
    f'<entry><link href="{B}"/></entry></feed>',
}


def read(body):
    return read_sitemap_or_feed(body.encode() if isinstance(body, str) else body, "http://a.test/sitemap.xml")


@pytest.mark.parametrize("form", FORMS)
def test_every_form_lists_the_same(form):
    parsed = read(FORMS[form])
    assert (parsed.entries, parsed.problems) == ([Entry(A), Entry(B)], [])


def test_references_that_xml_forbids_cost_no_item():
    items = f"<item><link>{A}</link><description>Done&#11;&#55357;&#56832;</description></item>"
    assert read(f"<rss>{items}<item><link>{B}</link></item></rss>").entries == [Entry(A, excerpt="Done 😀"), Entry(B)]


def test_more_entries_than_search_engines_take_are_read_with_a_warning():
    parsed = read("\n".join(f"http://a.test/{n}" for n in range(limits.SITEMAP_ENTRIES + 1)))
    assert len(parsed.entries) == limits.SITEMAP_ENTRIES + 1
    assert "50,000 entries" in parsed.problems[0]


def test_an_index_names_sitemaps():
    assert read(f"<sitemapindex><sitemap><loc>{A}</loc></sitemap></sitemapindex>").sitemaps == [A]


def test_a_sitemap_that_is_cut_short_gives_its_whole_urls():
    parsed = read(SITEMAP[: SITEMAP.index("hé")])
    assert parsed.entries == [Entry(A)]
    assert "is cut short" in parsed.problems


@pytest.mark.parametrize(
    ("body", "problem"),
    [(FORMS["gzip"][:-4], "is cut short"), (FORMS["gzip"] + b"<!-- cached -->", "has bytes that are not valid gzip")],
    ids=["cut short", "bytes after the end"],
)
def test_a_damaged_gzip_file_gives_its_urls_and_its_problem(body, problem):
    parsed = read(body)
    assert (parsed.entries, parsed.problems) == ([Entry(A), Entry(B)], [problem])


def test_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE urlset [<!ENTITY a "aaaa"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    parsed = read(doctype + SITEMAP.replace("thé", "&a;&b;"))
    assert parsed.entries == [Entry(A)]
    assert "entities" in parsed.problems[0]


def test_a_sitemap_over_a_limit_is_reported():
    assert "MiB" in read(gzip.compress(b" " * (limits.SITEMAP_BYTES + 1), 1)).problems[0]
    assert "tags" in read("<urlset>" + "<a/>" * limits.SITEMAP_TAGS).problems[0]


@pytest.mark.parametrize("body", ["", "<html><body><feed>", "Not found", b"\x1f\x8bxxxxxxxxxx"])
def test_anything_else_is_no_sitemap_or_feed(body):
    assert read(body) is None


def test_dates_are_read_after_a_bare_ampersand_and_the_latest_counts():
    dated = [(f"{A}?x=1&y=2", "2024-01-02"), (B, "2024-03-04"), (B, "2023-01-01"), (A, "yesterday")]
    entries = "".join(f"<url><loc>{url}</loc><lastmod>{day}</lastmod></url>" for url, day in dated)
    assert read(f"<urlset>{entries}</urlset>").lastmods == {
        key_of(f"{A}?x=1&y=2"): "2024-01-02",
        key_of(B): "2024-03-04",
    }
