"""Some pages of a site, as the audit stored them or as they are now, judged as a small audit of their own."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.gather_facts import gather_facts
from dupcrawl.analysis.similarity.executor import Executor
from dupcrawl.analysis.structure.probes import MISSING
from dupcrawl.closing.load import load_site, load_texts
from dupcrawl.closing.reextract import reread
from dupcrawl.content.learning.sampling import Learned
from dupcrawl.content.shingles import Shingles
from dupcrawl.content.stages import Stages
from dupcrawl.model import Kind, Outcome, Topic, Traffic, Visit, VisitRecord
from dupcrawl.options.table import Options
from dupcrawl.rules.judging import Findings, judge
from dupcrawl.run.recheck import Wanted
from dupcrawl.store import audits
from dupcrawl.store.crawl_data import CrawlData, compress
from dupcrawl.store.database import batched

_PAGES_PER_COMMIT = 200
_UNREAD = 0  # the recipe of a page whose text is yet to be made


@dataclass
class Excerpt:
    facts: Facts
    findings: Findings
    store: CrawlData
    unread_sitemaps: list[Visit]

    @property
    def site(self) -> Site:
        return self.facts.site

    def open_codes(self, url: str) -> list[str]:
        visit = self.site.visits.get(url)
        return [finding.code for finding in self.findings.actionable(visit)] if visit else []

    def shingles(self, url: str) -> Shingles | None:
        visit = self.site.visits.get(url)
        text = self.site.text(visit) if visit else None
        return self.store.shingles([text.id])[0] if text else None


def new_store(path: Path, site: Site, audited: CrawlData) -> CrawlData:
    """An empty crawl that knows the audit's scope, and what the site answered for a missing page."""
    database = audits.open_database(path)
    store = CrawlData(database, audits.ensure_audit(database, "recheck", {}).id)
    probes = [probe for probe in site.probes if probe.probe and probe.probe[0] == MISSING]
    _copy(((probe, probe) for probe in probes), audited, store)
    database.run(lambda: store.add([], audited.notes(Topic.SITE)))
    return store


def copy_wanted(wanted: Wanted, site: Site, audited: CrawlData, store: CrawlData) -> None:
    """Store what fetching the wanted URLs would have given on the day of the audit."""
    urls, waiting = set(wanted.pages), list(wanted.pages)
    while waiting:
        visit = site.visits.get(waiting.pop())
        if visit and (onward := visit.location or visit.canonical) and onward not in urls:
            urls.add(onward)
            waiting.append(onward)
    rows = [(site.visits[url], site.visits[url]) for url in sorted(urls) if url in site.visits]
    probes = [probe for probe in site.probes if probe.url in urls and probe.url not in site.visits]
    _copy([*rows, *((probe, replace(probe, kind=Kind.PAGE, probe=None)) for probe in probes)], audited, store)
    notes = [note for note in audited.notes(Topic.SITEMAP) if note.subject in wanted.sitemaps]
    notes += audited.notes(Topic.ROBOTS)
    store.database.run(lambda: store.add([], notes))


def _copy(visits: Iterable[tuple[Visit, Visit]], audited: CrawlData, store: CrawlData) -> None:
    """Each stored visit, with the one to store in its place."""

    def record(stored: Visit, new: Visit) -> VisitRecord:
        if stored.outcome != Outcome.PAGE or not stored.reading:
            return VisitRecord(new)
        unread = replace(new, reading=stored.reading._replace(text_id=None, recipe=_UNREAD))
        return VisitRecord(unread, audited.links(stored.key).tobytes(), compress(audited.html(stored.key)))

    def add(records: list[VisitRecord]) -> None:
        store.database.run(lambda: store.add(records, []))

    for batch in batched(visits, _PAGES_PER_COMMIT):
        add([record(*pair) for pair in batch])


@dataclass
class Judge:
    """Reads pages with the template that the whole audit taught, which a few pages could not."""

    template: Learned
    traffic: dict[str, Traffic] | None
    executor: Executor
    scratch: Path

    def excerpt(self, store: CrawlData, options: Options) -> Excerpt:
        site, unread_sitemaps = load_site(store, options)
        site.traffic = self.traffic
        due = [visit for visit in (*site.pages, *site.probes) if self._must_be_read(visit)]
        reread(due, store, Stages.of(options).knowing(self.template), self.executor)
        load_texts(site, store)
        facts = gather_facts(site, store, options, self.executor, self.scratch, lambda step: None)
        return Excerpt(facts, judge(facts), store, unread_sitemaps)

    def _must_be_read(self, visit: Visit) -> bool:
        reading = visit.reading
        return reading is not None and (
            reading.recipe == _UNREAD or self.template.affects(reading.layout, reading.marks)
        )
