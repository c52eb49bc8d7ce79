"""Audit results made without a crawl, in any size."""

from contextlib import closing

from dupcrawl.closing.close_audit import close_audit
from dupcrawl.content.stages import Stages
from dupcrawl.model import Note, QueuedUrl, Topic
from dupcrawl.options.table import Options
from dupcrawl.report.summary import failure_summary
from dupcrawl.rules.judging import RULES
from dupcrawl.store.audits import ensure_audit, open_database
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.urls import site_of
from tests.support import offline
from tests.support.audits import Audit

ORIGIN = "https://example.org"
_PAGE = {
    "outcome": "page",
    "status": 200,
    "title": "A page",
    "canonical_url": None,
    "indexable": True,
    "inlinks": 1,
    "in_sitemap": False,
    "copies": [],
    **dict.fromkeys(("duplicate_cluster_id", "near_duplicate_cluster_id", "similar_url_similarity")),
    **dict.fromkeys(("near_duplicate_url", "near_duplicate_similarity")),
}


def finding(code, **evidence):
    rule = RULES[code]
    return {"code": code, "severity": rule.severity, "message": rule.message, "actionable": True, "evidence": evidence}


def row(url, *findings, **fields):
    return _PAGE | {"page_url": url, "final_url": url, "exact_content_fingerprint": url, "findings": findings} | fields


def summary_of(**fields):
    options = Options(start=(f"{ORIGIN}/",)).shown()
    finished = {"status": "complete", "verdict": "pass", "incomplete_because": [], "warnings": [], "caveats": []}
    return failure_summary("", None, options) | finished | {"error": None} | fields


def near_cluster(urls):
    return {
        "cluster_id": f"near-{urls[0][-16:]}",
        "kind": "near",
        "size": len(urls),
        "urls": urls,
        "resolution": "none",
        "preferred_url": urls[0],
        "preferred_because": "It is the shortest.",
        "causes": ["different_path"],
        "actionable": True,
        "accepted_because": None,
        "unverified_targets": [],
    }


def near_rows(cluster, **fields):
    urls, name = cluster["urls"], cluster["cluster_id"]
    for at, url in enumerate(urls):
        found = finding("near_duplicate", cluster_id=name, url=urls[at - 1], similarity=0.9)
        near = {"near_duplicate_url": urls[at - 1], "near_duplicate_similarity": 0.9, "similar_url_similarity": 0.9}
        yield row(url, found, near_duplicate_cluster_id=name, **near, **fields)


def audit_offline(out, site, sites=(offline.ORIGIN,), clicks=None, sitemap=(), **given):
    """A whole output folder for `site`, whose keys are paths or URLs, without a server."""
    options = Options().updated({"start": " ".join(sites), **given})
    stages = Stages.of(options)
    records = [offline._record(QueuedUrl(offline.whole(path), depth=1), reply, stages) for path, reply in site.items()]
    notes = [Note(Topic.SITE, site_of(f"{origin}/")) for origin in sites]
    if sitemap:
        notes.append(Note(Topic.SITEMAP, offline.whole("/sitemap.xml"), [[offline.whole(path)] for path in sitemap]))
    if clicks:
        notes.append(Note(Topic.TRAFFIC, "", [[offline.whole(path), count, 0] for path, count in clicks.items()]))
    with closing(open_database(out / "crawl.sqlite")) as database:
        store = CrawlData(database, ensure_audit(database, "offline", options.shown()).id)
        database.run(lambda: store.add(records, notes))
        close_audit(store, "offline", options, out, lambda step: None)
    return Audit(out, offline.ORIGIN)
