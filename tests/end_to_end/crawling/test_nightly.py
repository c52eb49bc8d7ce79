"""A second night asks only for what changed, and gives the rows of a full crawl."""

import shutil

import pytest

from dupcrawl.store.audits import find_audit, open_database
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.responses import StoredResponses
from tests.support.audits import FAST, crawl, finish, start_crawl
from tests.support.nightly_site import PATHS, publish, serving_with_etags
from tests.support.released_stores import restore, unpack
from tests.support.sites import article, links, page


@pytest.fixture
def server():
    with serving_with_etags() as server:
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


def test_two_workers_go_by_the_latest_audit_in_postgresql(server, tmp_path, db):
    first = night(server, tmp_path / "first", db=db)
    arguments = {"start": server.origin, "probe": 0, "since": "latest", "trust_sitemap": 1, "rate": 5}
    jobs = {out: start_crawl(out, FAST, db=db, audit="second", **arguments) for out in (tmp_path / "a", tmp_path / "b")}
    audits = [finish(job, out, server.origin) for out, job in jobs.items()]
    (closer,) = [audit for audit in audits if (audit.out / "pages.jsonl").exists()]
    assert closer.rows == first.rows
    assert closer.summary["reused"]["same_lastmod"] == 31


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
