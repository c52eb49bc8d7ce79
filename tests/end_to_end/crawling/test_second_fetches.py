"""Pages are fetched a second time, and what has changed by then is no part of any text."""

import time
from itertools import count

from tests.support.audits import FAST, crawl, dupcrawl
from tests.support.sites import article, links, page, serving

PATHS = [*(f"/p{n}" for n in range(12)), "/p0?ref=x"]


def site_showing(line):
    def reply(path):
        return page(f"{article(path.partition('?')[0])}<p>{line()}</p>")

    return {"/": page(article("home"), around=links(*PATHS))} | dict.fromkeys(PATHS, reply)


def texts(audit):
    return {path: row["extracted_content_text"] for path, row in audit.rows.items()}


def test_a_clock_that_shows_seconds_is_found_however_short_the_crawl_and_again_from_the_store(out):
    with serving(site_showing(lambda: time.strftime("Harbour time %H:%M:%S"))) as server:
        audit = crawl(out, FAST, server.origin, start=server.origin)
    crawled = texts(audit)
    assert not [path for path, text in crawled.items() if "harbour time" in text]
    assert crawled["/p0"] == crawled["/p0?ref=x"]
    assert [entry["source"] for entry in audit.summary["selectors"]] == ["second_fetch"]
    assert not [probe for probe in audit.summary["probes"] if probe["url"] == probe["variant_of"]]

    rows = (out / "pages.jsonl").read_bytes()
    assert dupcrawl("analyze", out).returncode == 0
    assert (out / "pages.jsonl").read_bytes() == rows
    assert "changes between two fetches" in dupcrawl("explain", out, "/p3").stdout


def test_a_minute_that_passes_after_the_first_page_is_found(out):
    fetches = count()
    with serving(site_showing(lambda: "Harbour time 10:16" if next(fetches) else "Harbour time 10:15")) as server:
        flags = ["-s", "AUTOTHROTTLE_ENABLED=0", "-s", "CONCURRENT_REQUESTS=1"]
        audit = crawl(out, flags, server.origin, start=server.origin)
    assert not [path for path, text in texts(audit).items() if "harbour time" in text]


def test_a_list_of_urls_loses_its_counter_too(out, tmp_path):
    fetches = count()
    with serving(site_showing(lambda: f"Opened {next(fetches)} times")) as server:
        (tmp_path / "urls.txt").write_text("\n".join(server.origin + path for path in PATHS))
        found = texts(crawl(out, FAST, server.origin, urls=tmp_path / "urls.txt"))
    assert found["/p0"] == found["/p0?ref=x"]
    assert set(server.requested) == {"/robots.txt", *PATHS}
