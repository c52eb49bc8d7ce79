"""Each parser that the project wrote, with the words of its grammar, from which fuzzers build its input."""

import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dupcrawl.analysis.platforms import recognise
from dupcrawl.content.learning.sampling import Candidate, learn
from dupcrawl.content.normalization import normalize
from dupcrawl.content.page_reader import PageReader
from dupcrawl.content.parsing.cost import excess_of
from dupcrawl.content.parsing.page_scripts import awaits_script, redirects_by_script
from dupcrawl.content.parsing.robots_txt import RobotsTxt, robots_text
from dupcrawl.content.parsing.sitemaps import read_sitemap_or_feed, starts_as_sitemap_or_feed
from dupcrawl.content.shingles import shingle
from dupcrawl.content.stages import Stages
from dupcrawl.crawling.responses import read_answer
from dupcrawl.crawling.traps.detector import Harvest, Traps, counters_needed
from dupcrawl.crawling.url_filter import refusal
from dupcrawl.errors import ArgumentError
from dupcrawl.model import Batch, QueuedUrl
from dupcrawl.options.input_files.acceptances import read_acceptances
from dupcrawl.options.input_files.traffic_exports import read_traffic
from dupcrawl.options.input_files.url_lists import read_url_list
from dupcrawl.options.table import Options
from dupcrawl.urls import resolve
from dupcrawl.urls.differences import differences
from dupcrawl.urls.names import is_archive, without_last_word
from dupcrawl.urls.pagers import counts_in
from dupcrawl.urls.parameters import without_tracking

URL = "http://a.test/folder/page?x=1"
NUMBER = "№"  # in a word, stands for the word's place in the input, so that its repeats differ
_OPTIONS = Options()
_STAGES = Stages.of(_OPTIONS)
_TRAPS = Traps()


class Parser(NamedTuple):
    read: Callable[[str], object]
    openings: list[str]
    words: list[str]


def spelled(words):
    return "".join(word.replace(NUMBER, str(place)) for place, word in enumerate(words))


def _words(text):
    return text.split("¦")


def _bytes(text):
    return text.encode(errors="surrogateescape")


def read_link(href):
    url = resolve(href, URL)
    if not url:
        return
    queued = QueuedUrl(url, depth=1, stale=1)
    refusal(queued, _OPTIONS)
    list(counters_needed([queued]))
    _TRAPS.verdict(queued, Counter())
    _TRAPS.follow(queued, Harvest("some text", [url]), Batch())
    for read in (without_tracking, is_archive, without_last_word):
        read(url)
    differences(url, URL)
    list(counts_in(url))


def read_robots(text):
    RobotsTxt(robots_text(_bytes(text))).rules_for("dupcrawl").allows(URL)


def read_sitemap(text):
    starts_as_sitemap_or_feed(_bytes(text))
    read_sitemap_or_feed(_bytes(text), URL)


def read_headers(text):
    for name in ("Link", "X-Robots-Tag", "Refresh", "Content-Type"):
        headers = {"Content-Type": [b"text/html"], name: [_bytes(text)]}
        read_answer(QueuedUrl(URL, depth=1), 200, lambda name, headers=headers: headers.get(name, []), b"<p>text")


def read_page(html):
    headers = {"Content-Type": [b"text/html; charset=utf-8"]}
    answer = read_answer(QueuedUrl(URL, depth=1), 200, lambda name: headers.get(name, []), _bytes(html))
    if answer.tree:
        redirects_by_script(answer.tree)
        awaits_script(answer.tree)
        recognise(answer.tree, answer.headers)
        PageReader(_STAGES).read(answer.html, URL)


def read_site(html):
    """Learn from pages that have the same markup around their own text, and read one with what was learned."""
    pages = {
        f"{URL}{n}": f"{html}<h1>Page {n}</h1><p>{spelled([_PROSE] * n)}</p>{html}".encode(errors="replace")
        for n in (2, 3, 4)
    }
    if any(map(excess_of, pages.values())):
        return
    candidates = [Candidate(url, "a.test en 0", fingerprint=url) for url in pages]
    learned = learn(candidates, dict.fromkeys(pages, spelled([_PROSE])), pages.__getitem__, _STAGES.hints)
    PageReader(_STAGES.knowing(learned)).read(pages[f"{URL}2"], URL)


def read_text(text):
    shingle(normalize(text), 4)
    _TRAPS.follow(QueuedUrl(URL, depth=1, stale=1), Harvest(text, []), Batch())


def read_file(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_bytes(_bytes(text))
        for read in (read_url_list, read_traffic, read_acceptances):
            with suppress(ArgumentError):
                read(str(path))


_PROSE = "This sentence is number № of a long story, and it goes on for quite a while. "
_MARKS = " ¦\n¦\t¦a¦A¦1¦№¦.¦,¦;¦:¦-¦_¦/¦=¦\"¦'¦\\¦(¦[¦<¦>¦é¦²¦٣¦İ¦\0"

PARSERS = {
    "links": Parser(
        read_link,
        _words("¦/¦//¦?¦/a?b=¦http://¦//[::1%¦/a;"),
        _words(
            f"{_MARKS}¦@¦]¦?¦&¦#¦%¦%25¦%2e¦%ff¦%00¦/..¦/.¦/my¦/en¦/a№¦/cart¦/page/1¦/index.php"
            "¦.html¦xn--¦ß¦。¦:80¦amp;"
            "¦&k№=a1b2c3d4¦&sid=№¦;j№=1¦&page=2¦&a=b¦&next=/a?¦&utm_№=x"
        ),
    ),
    "robots.txt": Parser(
        read_robots,
        _words("¦User-agent: *\n¦User-agent: *\nDisallow: /¦User-agent: dupcrawl\nCrawl-delay: "),
        _words(f"{_MARKS}¦*¦$¦%¦%2¦#¦\r¦\udcff¦\ufeff¦\nUser-agent: a№¦\nAllow: /№¦\nCrawl-delay: 1¦\nSitemap: /№"),
    ),
    "sitemaps and feeds": Parser(
        read_sitemap,
        _words(
            "¦<urlset>¦<urlset ¦<urlset xmlns='¦<urlset><url><loc>¦<sitemapindex>"
            "¦<rss><item><link>/a</link><description>"
            "¦<feed>¦<!DOCTYPE a [¦http://a.test/"
        ),
        _words(
            f"{_MARKS}¦<url>¦</url>¦<loc>/№</loc>¦<url><loc>№</loc></url>¦<sitemap><loc>a</loc></sitemap>¦</urlset>"
            "¦<item><link>/№</link>¦<description>¦<entry xml:base='a/'><link href='b'/>¦</entry>"
            "¦<guid>http://a/</guid>"
            "¦<link hreflang='de' href='№'/>¦&¦&a;¦&#¦&#55357;¦&#x0;¦&lt;b&gt;¦<![CDATA[¦]]>¦<!--"
            "¦-->¦<?¦?>¦<!ENTITY a 'b'>"
            "¦<!DOCTYPE [¦]¦ a№='b'¦ xmlns:a№='b'¦'>¦<a:b>¦<b/>¦\udcff¦\nhttp://a.test/№"
        ),
    ),
    "headers": Parser(
        read_headers,
        _words('¦</a>¦</a>; rel="¦0; url=¦0¦text/html¦text/html; charset=¦unavailable_after: '),
        _words(
            f'{_MARKS}¦<>¦</№>¦\\"¦; rel=canonical¦; rel=alternate; hreflang=de¦noindex¦googlebot:¦max-snippet:'
            "¦unavailable_after:¦2020-01-01¦0001-01-01t00:00+23:59¦1 jan 2020¦ 25:61¦ 10:10¦ +9999"
            "¦ gmt¦utf-16¦url¦\udcff"
        ),
    ),
    "pages": Parser(
        read_page,
        _words(
            f'¦<p>¦<h1>¦<title>¦<a href="¦<base href="/¦<div class="¦<div style="¦<div ¦<svg>'
            "¦<table>¦<select>¦<script>"
            f'¦<meta http-equiv=refresh content="0¦<meta name=robots content="'
            f"¦<main><h1>A story</h1><p>{_PROSE * 4}"
            "¦<script type=application/ld+json>"
        ),
        _words(
            f'{_MARKS}¦{_PROSE}¦<p>{_PROSE}</p>¦">¦ a№¦ a№=">"¦<!--¦-->¦&#¦&amp;¦<div>¦</div>¦<p>'
            "¦</p>¦<b>¦<b a=№>¦</b>"
            "¦<i>¦</i>¦<span>¦<br>¦<li>¦<ul>¦<dd>¦<td>¦<tr>¦<table>¦<option>¦<h1>¦<h2>Title №</h2>"
            "¦<h2>Comments</h2>¦<pre>"
            "¦<a href=№>¦</a>¦<a href=/№>Read more</a>¦<article>¦</article>¦<main>¦<nav>¦<aside>"
            "¦<header>¦<footer>¦<form>"
            "¦<section>¦<blockquote>¦<div class=comment>¦<div class=review>¦<div class=post id=p№>"
            "¦<div hidden>¦<time>"
            "¦<img alt=a>¦<svg>¦<style>¦<script>¦</script>¦<noscript>¦</noscript>¦<title>"
            "¦<template shadowrootmode=open>"
            "¦</template>¦<link rel=canonical href=№>¦<meta name=description content=a>¦<body a№>"
            "¦<div id=S:№ hidden>"
            "¦<template id=B:№></template>¦1 May 2020 ¦$1.00 ¦by Ann ¦{¦\udcff"
        ),
    ),
    "texts": Parser(
        read_text, ["", "a"], _words(f"{_MARKS}¦\u0301¦\u0316¦\u0f73¦\u0344¦\u1100¦\u1161¦漢¦ไ¦\u200b¦!¦Σ¦😀¦word ")
    ),
    "users' files": Parser(
        read_file,
        _words("¦http://a.test/¦URL,Clicks\nhttp://a.test/,¦Source,Target\n¦/a/*,thin_content,¦URL¦#"),
        _words(
            f"{_MARKS}¦\r¦|¦#¦%¦*¦\ufeff¦\udcff¦a.¦http://¦http://a.test/№¦\nhttp://a.test/№,1¦,http://s№.test/"
            '¦\nhttp://s№.test/¦,Clicks¦,Impressions¦,Target¦,1¦1,000¦sep=¦=HYPERLINK("¦,reason'
        ),
    ),
}
PARSERS["sites"] = PARSERS["pages"]._replace(read=read_site)
