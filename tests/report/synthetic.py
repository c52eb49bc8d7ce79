"""Audit results made without a crawl, in any size."""

from dupcrawl.options.table import Options
from dupcrawl.report.html.render import Report
from dupcrawl.report.summary import Tally, failure_summary
from dupcrawl.rules.judging import RULES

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
    finished = {"status": "complete", "verdict": "pass", "incomplete_because": [], "warnings": []}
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


def write_report(folder, rows, clusters, text_of, **summary):
    report, tally = Report(), Tally()
    for one in rows:
        report.add(one)
        tally.add(one)
    path = folder / "report.html"
    path.write_text(report.render(summary_of(counts=tally.counts(clusters), **summary), clusters, text_of), "utf-8")
    return path
