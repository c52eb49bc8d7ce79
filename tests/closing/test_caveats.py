"""What later commands do about a warning follows from its record, also for an audit that stored only sentences."""

import orjson
import pytest

from dupcrawl.closing.close_audit import close_audit
from dupcrawl.content.stages import Stages
from dupcrawl.finished_audits.lookup import read_summary
from dupcrawl.model import Kind, Note, QueuedUrl, Topic, Traffic
from dupcrawl.options.input_files import TrafficExport
from dupcrawl.options.table import Options
from dupcrawl.report.verdict import reasons_for_partial, resumption
from dupcrawl.store import audits
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.sqlite import SQLite
from dupcrawl.store.traffic import replace_traffic
from tests.support.offline import ORIGIN, _record, whole
from tests.support.sites import Reply, article, page

OPTIONS = Options().updated({"start": ORIGIN})
STOPPED = "The crawl stopped because the site no longer answers (503); "


@pytest.fixture
def store():
    database = SQLite(":memory:")
    database.migrate()
    store = CrawlData(database, audits.ensure_audit(database, "caveats", OPTIONS.shown()).id)
    add(store, {"/": page(article("home"))}, [Note(Topic.SITE, "shop.test")])
    return store


@pytest.fixture(params=["records", "sentences alone"])
def closed(request, store, tmp_path):
    def summary_as_read():
        summary = close_audit(store, "caveats", OPTIONS, tmp_path, lambda step: None)
        if request.param == "sentences alone":
            del summary["caveats"], summary["unread_sitemaps"]
            (tmp_path / "summary.json").write_bytes(orjson.dumps(summary))
        return read_summary(tmp_path)

    return summary_as_read


def add(store, replies, notes=(), kind=Kind.PAGE):
    stages = Stages.of(OPTIONS)
    records = [_record(QueuedUrl(whole(path), kind, depth=1), reply, stages) for path, reply in replies.items()]
    store.database.run(lambda: store.add(records, list(notes)))


@pytest.mark.parametrize(
    "stop",
    [Note(Topic.STOP, STOPPED, " goes on with it."), Note(Topic.STOP, f"{STOPPED}resume=1 goes on with it.")],
    ids=["in parts", "as one sentence"],
)
def test_a_stopped_crawl_can_be_resumed(store, closed, tmp_path, stop):
    add(store, {}, [stop])
    summary = closed()
    assert summary["incomplete_because"] == [f"{STOPPED}resume=1 goes on with it."]
    assert reasons_for_partial(summary) == [f"{STOPPED}resuming the crawl goes on with it."]
    assert resumption(summary, tmp_path).command.startswith("dupcrawl crawl --resume --out ")


def test_a_url_that_says_resume_is_neither_obeyed_nor_rewritten(store, closed, tmp_path):
    add(store, {f"/jobs/{n}?resume=1": Reply(status=403) for n in range(4)})
    summary = closed()
    assert summary["status"] == "partial"
    assert resumption(summary, tmp_path) is None
    assert reasons_for_partial(summary) == summary["incomplete_because"]


def test_a_failure_that_is_no_gap_is_no_reason_to_resume(store, closed, tmp_path):
    add(store, {f"/{n}": page(article(n)) for n in range(12)} | {"/down": Reply(status=500)})
    summary = closed()
    assert [(caveat["is_gap"], caveat["can_resume"]) for caveat in summary["caveats"]] == [(False, True)]
    assert resumption(summary, tmp_path) is None


@pytest.mark.parametrize("topic", [Topic.SITEMAP_WARNING, Topic.WARNING])
def test_a_sitemap_with_a_warning_is_unread(store, closed, topic):
    add(store, {"/b.xml": Reply(status=500)}, [Note(topic, "A sitemap is cut short", whole("/a.xml"))], Kind.SITEMAP)
    assert closed()["unread_sitemaps"] == [whole("/a.xml"), whole("/b.xml")]


def test_unread_sitemaps_are_all_listed_although_the_warning_names_three(store, tmp_path):
    paths = [f"/{n}.xml" for n in range(5)]
    add(store, dict.fromkeys(paths, Reply(status=500)), kind=Kind.SITEMAP)
    summary = close_audit(store, "caveats", OPTIONS, tmp_path, lambda step: None)
    assert summary["unread_sitemaps"] == list(map(whole, paths))


def test_new_traffic_takes_away_the_warnings_on_the_old_and_no_others(store, closed):
    add(store, {}, [Note(Topic.WARNING, "The traffic file has two tables."), Note(Topic.WARNING, "Another one.")])
    replace_traffic(store, TrafficExport("a.csv", {"https://other.test/": Traffic(1, 1)}, ["Worded in any way."]))
    assert closed()["warnings"] == [
        "Another one.",
        "Worded in any way.",
        "The traffic file has no URL of the audited site, so no page has clicks; it is about pages like "
        "https://other.test/.",
    ]
    replace_traffic(store, TrafficExport("b.csv", {whole("/"): Traffic(1, 1)}, []))
    assert closed()["warnings"] == ["Another one."]
