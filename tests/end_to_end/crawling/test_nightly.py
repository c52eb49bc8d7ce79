"""A second night asks only for what changed, and gives the rows of a full crawl."""

import shutil
from datetime import UTC, datetime

import pytest

from dupcrawl.crawling.nightly.lastmods import is_unchanged
from dupcrawl.crawling.nightly.sample import draw_sample
from dupcrawl.crawling.nightly.stored_pages import updated
from dupcrawl.errors import ArgumentError
from dupcrawl.run.job import Job
from dupcrawl.store.audits import find_audit, open_database
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.responses import StoredResponses
from dupcrawl.urls import key_of
from tests.end_to_end.store.test_released_stores import restore, unpack
from tests.fixtures.write_stores import ORIGIN
from tests.support.audits import FAST, crawl, finish, start_crawl
from tests.support.sites import Handler, Reply, article, links, page, serving

PATHS = [f"/{number}" for number in range(30)]


class _Conditional(Handler):
    def do_GET(self):
        reply = self.server.site.get(self.path)
        if not reply or self.headers["If-None-Match"] != reply.headers.get("ETag", ""):
            return super().do_GET()
        self.server.requested.append(f"304 {self.path}")
        self.send_response(304)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        return self.end_headers()


def publish(server, path, html, lastmod="2020-01-01", **headers):
    server.site[path] = Reply(html, headers={"ETag": f'W/"{key_of(repr(html))}"', **headers})
    server.lastmods[path] = lastmod
    entries = (
        f"<url><loc>{server.origin}{p}</loc><lastmod>{day}</lastmod></url>" for p, day in server.lastmods.items()
    )
    server.site["/sitemap.xml"] = Reply(f"<urlset>{''.join(entries)}</urlset>", type="text/xml")


@pytest.fixture
def server():
    with serving({}) as server:
        server.RequestHandlerClass, server.lastmods = _Conditional, {}
        publish(server, "/", page(article("home"), around=links(*PATHS, "/latin")))
        publish(server, "/latin", page(article("café"), around=links("/0?q=é")).encode("latin-1"))
        server.site["/latin"].type = "text/html; charset=iso-8859-1"
        for path in PATHS:
            publish(server, path, page(article(path)))
        yield server


def night(server, out, flags=(), **arguments):
    server.requested.clear()
    return crawl(out, [*FAST, *flags], server.origin, start=server.origin, probe=0, **arguments)


def test_a_second_night_gives_the_rows_of_a_full_crawl(server, tmp_path):
    publish(server, "/3", page(article("/3")), Vary="*")
    first = night(server, tmp_path / "first", since="latest")
    assert first.warns("The crawl was a full one")
    publish(server, "/1", page(article("/4"), around=links("/new")), "2020-02-02")
    publish(server, "/2", page(article("/2")), "2020-02-02", **{"X-Robots-Tag": "noindex"})
    trusting = night(server, tmp_path / "trusting", since="latest", trust_sitemap=1)
    assert trusting.summary["reused"] == {
        "since": first.summary["audit"],
        "not_modified": 1,
        "same_lastmod": 28,
        "sampled": 11,
    }
    assert len(server.requested) < 23
    night(server, tmp_path / "resumed", since=trusting.out, max_pages=8)
    resumed = night(server, tmp_path / "resumed", resume=1, max_pages=99)
    assert resumed.summary["reused"]["not_modified"] == 31
    assert trusting.rows == resumed.rows
    shutil.rmtree(first.out)
    shutil.rmtree(trusting.out)
    pipeline = ["-s", 'ITEM_PIPELINES={"tests.support.plugins.CountHeadings": 500}']
    extended = night(server, tmp_path / "extended", pipeline, since=resumed.out)
    assert "304 /latin" in server.requested
    assert {row.pop("headings", None) for row in extended.rows.values() if row["outcome"] == "page"} == {1}
    full = night(server, tmp_path / "full", since=resumed.out, user_agent="other")
    assert not [path for path in server.requested if path.startswith("304")]
    assert full.warns("since that audit had another user agent")
    assert resumed.rows == full.rows
    assert {url: {name: row[name] for name in full.rows[url]} for url, row in extended.rows.items()} == full.rows


def test_a_sitemap_and_an_etag_that_lie_are_noticed(server, tmp_path):
    first = night(server, tmp_path / "first")
    for path in PATHS[5:]:
        server.site[path].body = page(article("changed"))
    second = night(server, tmp_path / "second", since=first.out, trust_sitemap=1)
    assert second.warns("The sitemap was not trusted")
    assert second.warns("ETag and Last-Modified were not trusted")
    assert second.groups("exact") == [sorted(PATHS[5:])]


def test_a_sample_that_gets_no_answer_gives_no_trust(server, tmp_path):
    first = night(server, tmp_path / "first")
    for reply in server.site.values():
        reply.status = 500
    publish(server, "/", page(article("new home"), around=links("/0")))
    second = night(server, tmp_path / "second", ["-s", "RETRY_ENABLED=0"], since=first.out)
    assert second.rows["/0"]["status"] == 500
    assert second.warns("no page of the sample could be checked")


def test_the_sample_has_a_page_of_each_layout_and_folder():
    layouts = {f"{ORIGIN}/blog/{n}": "post" for n in range(2_000)}
    rare = {f"{ORIGIN}/shop/a": "post", f"{ORIGIN}/blog/gallery": "gallery"}
    urls, size = draw_sample(layouts | rare, max_pages=10_000, seed=1)
    assert size == 23
    assert set(urls[:size]) > set(rare)


@pytest.mark.parametrize(
    ("name", "value", "is_reusable"),
    [
        ("X-Robots-Tag", "noindex", False),
        ("X-Robots-Tag", "max-image-preview:large", True),
        ("Link", "</b>; rel=canonical", False),
        ("Link", "</de>; rel=alternate; hreflang=de", False),
        ("Link", "</a.css>; rel=preload", True),
        ("Refresh", "0; url=/b", False),
    ],
)
def test_a_304_must_repeat_the_headers_that_a_row_rests_on(name, value, is_reusable):
    stored = {name: [value]}
    assert updated(f"{ORIGIN}/a", stored, {}) == (stored if is_reusable else None)
    assert updated(f"{ORIGIN}/a", stored, stored) == stored


def test_two_workers_go_by_the_latest_audit_in_postgresql(server, tmp_path, db):
    first = night(server, tmp_path / "first", db=db)
    arguments = {"start": server.origin, "probe": 0, "since": "latest", "trust_sitemap": 1, "rate": 5}
    jobs = {out: start_crawl(out, FAST, db=db, audit="second", **arguments) for out in (tmp_path / "a", tmp_path / "b")}
    audits = [finish(job, out, server.origin) for out, job in jobs.items()]
    (closer,) = [audit for audit in audits if (audit.out / "pages.jsonl").exists()]
    assert closer.rows == first.rows
    assert closer.summary["reused"]["same_lastmod"] == 31


def test_an_audit_of_the_first_release_gives_a_full_crawl_and_stays_as_it_is(tmp_path, out):
    earlier = unpack("sqlite-complete", tmp_path).out
    before = {file: file.read_bytes() for file in earlier.iterdir()}
    job = Job()
    job.open({"start": ORIGIN, "since": earlier, "out": out}, None)
    assert job.earlier is None
    assert "has no validators" in job.frontier.pages.notes("warning")[0].subject
    assert {file: file.read_bytes() for file in earlier.iterdir()} == before


def test_a_store_of_the_first_release_gains_the_new_tables_and_keeps_its_pages(tmp_path, any_db):
    released = unpack("postgresql-complete" if any_db else "sqlite-complete", tmp_path)
    if any_db:
        restore(tmp_path / "dump.sql", any_db)
    database = open_database(any_db or released.out / "crawl.sqlite")
    store = CrawlData(database, find_audit(database, None).id)
    assert len(list(store.outcomes())) == len(released.rows)
    assert StoredResponses(store).is_empty()
    for lastmod in ("2020-02-02", "2020-01-01"):
        database.run(lambda day=lastmod: store.add_lastmods({1: day}))
    assert StoredResponses(store).lastmods() == {1: "2020-02-02"}


@pytest.mark.parametrize(
    ("since", "words"),
    [("gone", "no earlier audit"), ("cut", "is damaged"), ("audit", "of another site"), ("", "needs since")],
)
def test_a_refusal_changes_nothing_on_disk(tmp_path, monkeypatch, since, words):
    monkeypatch.chdir(tmp_path)
    store = shutil.copytree(unpack("sqlite-complete", tmp_path).out, tmp_path / "cut") / "crawl.sqlite"
    store.write_bytes(store.read_bytes()[:5000])
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(ArgumentError, match=words):
        Job().open({"start": "https://another.test/", "since": since, "trust_sitemap": 1}, None)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_bare_date_on_the_day_of_the_earlier_audit_says_nothing():
    audited_at = datetime(2024, 5, 2, 3, tzinfo=UTC)
    lastmods = ("2024-04-30", "2024-05-01", "2024-05", "2024-05-01T10:00Z")
    assert [is_unchanged(day, day, audited_at) for day in lastmods] == [True, False, False, True]
