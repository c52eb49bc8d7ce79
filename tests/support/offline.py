"""An audit without a server or a process of its own, quick enough for tables of cases.

Responses are read, stored and judged by the product's own code; only the fetching is left out.
"""

from array import array
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard

from dupcrawl.analysis.duplicates.clusters import GROUP_KINDS
from dupcrawl.closing.close_audit import evaluate
from dupcrawl.content.page_reader import PageReader
from dupcrawl.content.stages import Stages
from dupcrawl.crawling.responses import read_answer
from dupcrawl.model import Kind, Note, Outcome, QueuedUrl, Topic, Visit, VisitRecord
from dupcrawl.options.table import Options
from dupcrawl.report.rows import PageRows, cluster_row, finding_row, group_row, task_row
from dupcrawl.store import audits
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.sqlite import SQLite
from dupcrawl.tasks.dry_run import Trial
from dupcrawl.urls import resolve, site_of
from tests.support.sites import Reply

ORIGIN = "https://shop.test"
BLOCKED = object()  # in place of a reply: robots.txt forbids the URL
UNANSWERED = object()


def whole(path):
    return resolve(path, f"{ORIGIN}/")


def as_paths(value):
    """The value with every URL on ORIGIN shortened to its path."""
    if isinstance(value, dict):
        return {name: as_paths(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [as_paths(part) for part in value]
    return value.replace(f"{ORIGIN}/", "/") if isinstance(value, str) else value


@dataclass
class Judged:
    rows: dict
    clusters: list
    groups: list
    site_findings: list
    forecast: tuple  # after the first three tasks, and after all
    outcome: tuple  # the same counts of this audit
    tasks: list
    fixes: list
    redirects: dict

    def codes(self, path):
        """Actionable findings as `code`, handled ones as `(code)`."""
        return {f["code"] if f["actionable"] else f"({f['code']})" for f in self.rows[path]["findings"]}

    def state(self, path, code):
        codes = self.codes(path)
        if code in codes:
            return "actionable"
        return "handled" if f"({code})" in codes else "absent"

    def evidence(self, path, code):
        return next(finding["evidence"] for finding in self.rows[path]["findings"] if finding["code"] == code)

    def cluster(self, path, kind="exact"):
        return next(cluster for cluster in self.clusters if cluster["kind"] == kind and path in cluster["urls"])

    @cached_property
    def changes(self):
        """Each fix as its action, URL and target, and where the reference is if it is one."""
        return set(map(_change, self.fixes))

    def changes_of(self, cause):
        ids = {task["task_id"] for task in self.tasks if task["cause"] == cause}
        return {_change(fix) for fix in self.fixes if fix["task_id"] in ids}

    def urls_of(self, task):
        return [path for path, row in self.rows.items() if task["task_id"] in row["task_ids"]]

    def task_urls(self):
        return {task["cause"]: self.urls_of(task) for task in self.tasks}


def _change(fix):
    return tuple(filter(None, (fix["action"], fix["url"], fix["target"], fix["on_page"])))


def judged(site, sitemap=(), probes=None, sites=(ORIGIN,), clicks=None, robots_txt=None, **given):
    """Audit `site`, whose keys are paths or URLs. `probes` maps a URL to its variant, its original and its reply."""
    options = Options().updated({"start": " ".join(sites), **given})
    stages = Stages.of(options)
    records = [_record(QueuedUrl(whole(path), depth=1), reply, stages) for path, reply in site.items()]
    for path, (variant, original, reply) in (probes or {}).items():
        records.append(_record(QueuedUrl(whole(path), Kind.PROBE, depth=1), reply, stages))
        records[-1].visit.probe = (variant, whole(original))
    notes = [Note(Topic.SITE, site_of(f"{origin}/")) for origin in sites]
    if sitemap:
        notes.append(Note(Topic.SITEMAP, whole("/sitemap.xml"), [[whole(path)] for path in sitemap]))
    if robots_txt:
        notes.append(Note(Topic.ROBOTS, ORIGIN, [0, f"User-agent: *\n{robots_txt}"]))
    if clicks:
        notes.append(Note(Topic.TRAFFIC, "", [[whole(path), count, 0] for path, count in clicks.items()]))
    database = SQLite(":memory:")
    database.migrate()
    store = CrawlData(database, audits.ensure_audit(database, "offline", options.shown()).id)
    database.run(lambda: store.add(records, notes))
    with TemporaryDirectory() as scratch:
        facts, findings, plan, *_ = evaluate(store, "offline", options, Path(scratch), lambda step: None)
    return Judged(
        rows={row["page_url"]: row for row in as_paths(list(PageRows(facts, findings, plan, store)))},
        clusters=as_paths([cluster_row(cluster, facts) for cluster in facts.clusters.all]),
        groups=[group_row(group) for group in facts.clusters.all if group.kind in GROUP_KINDS],
        site_findings=as_paths([finding_row(finding) for finding in findings.of_sites]),
        forecast=(plan.after_first_tasks, plan.after_all),
        outcome=Trial(facts, findings).forecast(),
        tasks=as_paths([task_row(task) for task in plan.tasks]),
        fixes=as_paths([fix._asdict() for fix in plan.fixes()]),
        redirects={as_paths(redirect.source): as_paths(redirect._asdict()) for redirect in plan.redirects},
    )


def _record(queued, reply, stages):
    if reply is BLOCKED or reply is UNANSWERED:
        return VisitRecord(Visit(queued.url, queued.kind, Outcome.BLOCKED if reply is BLOCKED else Outcome.FAILED))
    reply = Reply(reply) if isinstance(reply, str) else reply
    headers = {"Content-Type": reply.type, **reply.headers}
    body = _filled(reply.body) if isinstance(reply.body, str) else reply.body
    answer = read_answer(queued, reply.status, lambda name: [_filled(headers[name])] if name in headers else [], body)
    if answer.visit.outcome != Outcome.PAGE:
        return VisitRecord(answer.visit)
    answer.visit.reading, text, _ = PageReader(stages).read(answer.html, queued.url)
    return VisitRecord(answer.visit, array("q", answer.metadata.links).tobytes(), zstandard.compress(answer.html), text)


def _filled(text):
    return text.replace("{{origin}}", ORIGIN).encode()
