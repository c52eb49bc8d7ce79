"""Search Console's figures, from the file through the crawl and the store to the rows."""

import shutil

import pytest

from dupcrawl.cli.main import main
from tests.support.audits import FAST, Audit, crawl, with_home
from tests.support.jobs import START, joined
from tests.support.sites import article, page, redirect, serving


def export(path, clicks):
    path.write_text("Top pages,Clicks,Impressions\n" + "".join(f"{url},{n},{10 * n}\n" for url, n in clicks.items()))
    return str(path)


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    """The start URL redirects to another site, which the export is about. The file is gone after the crawl."""
    folder = tmp_path_factory.mktemp("traffic")
    with serving({"*": page(article("elsewhere"))}) as elsewhere:
        site = {"/a": page(article("a")), "/orphan": page(article("a")), "/away": redirect(f"{elsewhere.origin}/")}
        with serving(with_home(site, ["/orphan", "/away"])) as new, serving({"/": redirect(f"{new.origin}/")}) as old:
            paths = {"/a": 2, "/orphan": 30, "/orphan#top": 4, "/away": 1, "/logout": 1}
            clicks = {new.origin + path: n for path, n in paths.items()} | {f"{elsewhere.origin}/x": 9}
            traffic = export(folder / "pages.csv", clicks)
            audit = crawl(folder / "out", FAST, new.origin, start=old.origin, traffic=traffic, probe=0)
            audit.requested_elsewhere = list(elsewhere.requested)
    (folder / "pages.csv").unlink()
    return audit


@pytest.fixture
def analyzed(audit, out):
    shutil.copytree(audit.out, out)

    def analyze(*flags, expect=0):
        assert main(["analyze", str(out), *flags]) == expect
        return Audit(out, audit.origin)

    return analyze


def clicks_in(audit):
    return {url: row["clicks"] for url, row in audit.rows.items() if row["clicks"]}


def test_urls_in_scope_are_crawled_and_get_their_figures(audit):
    assert audit.groups("exact") == [["/a", "/orphan"]]
    assert clicks_in(audit) == {"/a": 2, "/orphan": 34, "/away": 1}
    assert (audit.rows["/orphan"]["impressions"], audit.rows["/"]["clicks"]) == (340, 0)
    assert not audit.warns("traffic file")


def test_traffic_neither_widens_the_scope_nor_logs_out(audit):
    assert audit.requested_elsewhere == []
    assert "/logout" not in audit.rows


def test_analyze_keeps_replaces_and_drops_the_figures(audit, analyzed, tmp_path):
    assert clicks_in(analyzed()) == clicks_in(audit)
    assert clicks_in(analyzed("--traffic", audit.summary["options"]["traffic"])) == clicks_in(audit)

    foreign = analyzed("--traffic", export(tmp_path / "other.csv", {f"{START}{n}": 1 for n in range(1000)}))
    assert clicks_in(foreign) == {}
    assert foreign.warns("no URL of the audited site")
    assert foreign.warns("exactly 1,000 rows")

    newer = export(tmp_path / "newer.csv", {f"{audit.origin}/a": 7})
    analyzed("--traffic", newer)
    kept = analyzed()
    assert (clicks_in(kept), kept.summary["options"]["traffic"]) == ({"/a": 7}, newer)
    assert not kept.warns("traffic file")

    dropped = analyzed("--traffic", "")
    assert {row["clicks"] for row in dropped.rows.values()} == {None}
    assert dropped.summary["options"]["traffic"] is None


def test_a_copy_gets_the_new_figures_and_a_bad_file_changes_nothing(audit, analyzed, tmp_path):
    copy = tmp_path / "copy"
    analyzed("--traffic", export(tmp_path / "empty.csv", {}), "--out", str(copy), expect=2)
    assert not copy.exists()
    analyzed("--traffic", export(tmp_path / "newer.csv", {f"{audit.origin}/a": 7}), "--out", str(copy))
    assert clicks_in(Audit(copy, audit.origin)) == {"/a": 7}
    assert clicks_in(analyzed()) == clicks_in(audit)


def test_a_resumed_crawl_needs_no_file_but_takes_a_new_one(any_db, out, tmp_path):
    first = export(tmp_path / "pages.csv", {f"{START}a": 1})
    begun = joined(out=out, db=any_db, traffic=first)
    assert begun == ({f"{START}a": (1, 10)}, {START, f"{START}a"})
    (tmp_path / "pages.csv").unlink()
    again = {"out": out, "db": any_db, "resume": 1}
    assert joined(**again) == joined(**again, traffic=first) == begun
    newer = export(tmp_path / "newer.csv", {f"{START}b": 2})
    assert joined(**again, traffic=newer) == ({f"{START}b": (2, 20)}, {START, f"{START}a", f"{START}b"})
    assert joined(**again, traffic="")[0] is None


def test_other_jobs_need_no_file(db, tmp_path):
    traffic = export(tmp_path / "pages.csv", {f"{START}a": 1})
    begun = joined(out=tmp_path / "1", db=db, audit="shared", traffic=traffic)
    (tmp_path / "pages.csv").unlink()
    assert joined(out=tmp_path / "2", db=db, audit="shared", traffic=traffic) == begun
    assert joined(out=tmp_path / "3", db=db, audit="shared") == begun
