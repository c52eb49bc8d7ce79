"""When an audit admits that it has not seen the site, and when it must not cry wolf."""

import pytest

from dupcrawl.closing.close_audit import evaluate
from dupcrawl.content.stages import Stages
from dupcrawl.model import Kind, Note, QueuedUrl, Topic
from dupcrawl.options.table import Options
from dupcrawl.store import audits
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.sqlite import SQLite
from tests.support.offline import BLOCKED, ORIGIN, _record, whole
from tests.support.sites import NOINDEX, Reply, article, canonical, document, links, page, prose, redirect

SCRIPT = "<script src=/app.js></script>"
EMPTY_SHELL = document(f"<my-shop></my-shop><img src=logo.png>{SCRIPT}")
NOTICE_SHELL = document(f"<div><p>{prose('notice', 3)}</p></div>{SCRIPT}")
HOME = {"/": page(article("home"))}
LIVE_LINKS = links("/", *(f"https://www.live.test/{n}" for n in range(5)))
ONLY_GOOGLEBOT = "User-agent: *\nDisallow: /p\nUser-agent: Googlebot\nDisallow: /private"
TOO_DEEP = "<div>" * 20_000


def each(count, reply, path="/p{}"):
    return {path.format(n): reply(n) if callable(reply) else reply for n in range(count)}


def robots(text, fetched_at=0):
    return Note(Topic.ROBOTS, ORIGIN, [fetched_at, text])


@pytest.fixture
def results(tmp_path):
    def evaluated(site, notes=(), missing=None, sitemaps=None):
        options = Options().updated({"start": ORIGIN})
        stages = Stages.of(options)
        records = [_record(QueuedUrl(whole(path), depth=1), reply, stages) for path, reply in site.items()]
        if missing:
            records.append(_record(QueuedUrl(whole("/missing"), Kind.PROBE, depth=1), missing, stages))
            records[-1].visit.probe = ("missing_page", whole("/"))
        for path, reply in (sitemaps or {}).items():
            records.append(_record(QueuedUrl(whole(path), Kind.SITEMAP, depth=1, listed=True), reply, stages))
            records[-1].visit.is_declared = True
        database = SQLite(":memory:")
        database.migrate()
        store = CrawlData(database, audits.ensure_audit(database, "unread", options.shown()).id)
        database.run(lambda: store.add(records, [Note(Topic.SITE, "shop.test"), *notes]))
        return evaluate(store, "unread", options, tmp_path, lambda step: None)

    return evaluated


UNREAD = {
    "a site that is noindex throughout": ("noindex", {"/": page(article("a"), NOINDEX)}, {}),
    "a site that is closed to Googlebot": (
        "Googlebot",
        HOME,
        {"notes": [robots("User-agent: Googlebot\nDisallow: /")]},
    ),
    "empty shells": ("JavaScript", HOME | each(3, EMPTY_SHELL), {}),
    "shells with a notice": ("JavaScript", HOME | each(3, NOTICE_SHELL), {}),
    "one shell that links to nothing": ("JavaScript", {"/": NOTICE_SHELL}, {}),
    "a preview by its canonical": (
        "live.test",
        {"/": page(article("a"), "<link rel=canonical href=https://live.test/>", LIVE_LINKS)},
        {},
    ),
    "a preview by its base": ("live.test", {"/": page(article("a"), "<base href=https://live.test/>", links("a"))}, {}),
    "a preview by its sitemap": (
        "live.test",
        {"/": page(article("a"), around=LIVE_LINKS)},
        {"notes": [Note(Topic.SITE_IN_SITEMAP, "live.test")]},
    ),
    "a cookie check": ("set cookies", HOME | each(10, lambda n: redirect(f"/p{n}", 302)), {}),
    "a sign-in with the way back": (
        "shop.test/in;",
        HOME | each(10, lambda n: redirect(f"/in?to={n}", 302)) | each(10, page(article("in")), "/in?to={}"),
        {},
    ),
    "a sign-in elsewhere": ("sso.test/in", HOME | each(10, lambda n: redirect(f"https://sso.test/in?{n}", 307)), {}),
    "only Googlebot may crawl": ("robots=0", HOME | each(10, BLOCKED), {"notes": [robots(ONLY_GOOGLEBOT)]}),
    "pages over a limit": ("over a limit", HOME | each(1, TOO_DEEP), {}),
    "a sitemap that fails": ("resume=1", HOME, {"sitemaps": {"/map": Reply(status=500)}}),
    "a sitemap that is refused": ("403", HOME, {"sitemaps": {"/map": Reply(status=403)}}),
    "a sitemap behind a challenge": ("challenge", HOME, {"sitemaps": {"/map": "<title>Just a moment...</title>"}}),
    "a sitemap that loops": ("circle", HOME, {"sitemaps": {"/map": redirect("/map")}}),
    "a sitemap for Googlebot": ("robots=0", HOME, {"sitemaps": {"/p.xml": BLOCKED}, "notes": [robots(ONLY_GOOGLEBOT)]}),
}
READ = {
    "one short page and one empty": (HOME | {"/a": NOTICE_SHELL, "/b": EMPTY_SHELL}, {}),
    "short pages twice": ({f"/{at}{n}": page(article(n, 3), around=SCRIPT) for n in range(3) for at in "ab"}, {}),
    "one short text without scripts": (each(3, page(article("a", 3))), {}),
    "one shell under many queries": (HOME | {"/a": page(article("a"))} | each(9, EMPTY_SHELL, "/find?q={}"), {}),
    "links to a site that nothing names": ({"/": page(article("a"), canonical("/"), LIVE_LINKS)}, {}),
    "affiliate links": (HOME | each(20, lambda n: redirect(f"https://ads.test/{n}", 302)), {}),
    "pages that moved to one": (HOME | each(20, redirect("/")), {}),
    "nine loops": (HOME | each(9, lambda n: redirect(f"/p{n}")), {}),
    "a members' area": (each(3, lambda n: page(article(n)), "/a{}") | each(14, redirect("/a0", 302)), {}),
    "a members' area in a shop that one script serves": (
        each(9, lambda n: page(article(n)), "/index.php?item={}") | each(14, redirect("/index.php?item=0", 302)),
        {},
    ),
    "what nobody may crawl": (HOME | each(20, BLOCKED), {"notes": [robots("User-agent: *\nDisallow: /p")]}),
    "a crawl that kept no robots.txt": (HOME | each(20, BLOCKED), {}),
    "a sitemap that is gone": (HOME, {"sitemaps": {"/old": redirect("/map"), "/map": Reply(status=410)}}),
}


@pytest.mark.parametrize("name", UNREAD)
def test_a_site_that_was_not_read_has_a_gap_that_names_the_cause(results, name):
    words, site, more = UNREAD[name]
    [gap] = results(site, **more).coverage.gaps
    assert words in gap.sentence


@pytest.mark.parametrize("name", READ)
def test_a_site_that_was_read_has_none(results, name):
    site, more = READ[name]
    assert results(site, **more).coverage.gaps == []


def test_googlebot_is_judged_by_the_newest_robots_txt_also_for_urls_without_a_row(results):
    head = canonical("/private/a") + '<link rel=alternate hreflang=de href="/private/de">'
    notes = [robots("User-agent: *\nDisallow: /", 9), robots(ONLY_GOOGLEBOT, 10)]
    notes.append(Note(Topic.SITEMAP, whole("/map"), [[whole("/private/listed")]]))
    site = results({"/": page(article("a"), head), "/p1": BLOCKED, "/private/b": page(article("b"))}, notes).facts.site
    assert site.closed_to_googlebot == {whole(f"/private/{name}") for name in ("a", "b", "de", "listed")}


@pytest.mark.parametrize("head", ["", NOINDEX])
def test_warnings_on_noindex_throughout_and_on_an_indexable_missing_page(results, head):
    caveats = results({"/": page(article("a"), head)}, missing=page(article("b"), head)).coverage.caveats
    warnings = " ".join(caveat.sentence for caveat in caveats)
    assert ("is noindex" in warnings, "should answer 404" in warnings) == (bool(head), not head)


def test_a_few_shells_get_a_warning_that_names_them(results):
    site = each(5, lambda n: page(article(n)), "/a{}") | each(3, NOTICE_SHELL, "/app/view{}")
    [warning] = results(site).coverage.caveats
    assert (warning.is_gap, "JavaScript" in warning.sentence, "/app/view0" in warning.sentence) == (False, True, True)
