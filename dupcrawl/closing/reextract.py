"""Learns the site's template, and sends the pages that it affects through the stage functions again."""

from functools import partial

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.similarity.executor import Executor
from dupcrawl.analysis.structure.probes import is_second_fetch
from dupcrawl.closing.load import load_texts
from dupcrawl.content.learning.sampling import Candidate, Learned, learn
from dupcrawl.content.page_reader import PageReader
from dupcrawl.content.stages import Stages
from dupcrawl.errors import AuditError, describe
from dupcrawl.model import Reading, Topic, Visit
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import batched

_PAGES_PER_CALL = 50


def settle_texts(site: Site, store: CrawlData, stages: Stages, executor: Executor) -> Learned:
    """Give every page and probe its final reading, and the site the facts of those texts."""
    visits = (*site.pages, *site.probes)
    # Readings made with other selectors, functions or versions come first: learning starts from them.
    outdated = [visit for visit in visits if visit.reading and visit.reading.recipe != stages.recipe]
    reread(outdated, store, stages, executor)
    learned = learn_template(site, store, stages)
    affected = [visit for visit in visits if _is_affected(visit, learned)]
    if affected:
        reread(affected, store, stages.knowing(learned), executor)
        load_texts(site, store)
    return learned


def _is_affected(visit: Visit, learned: Learned) -> bool:
    return visit.reading is not None and learned.affects(visit.reading.layout, visit.reading.marks)


def learn_template(site: Site, store: CrawlData, stages: Stages) -> Learned:
    """Learn the site's template from a sample of its pages, the excerpts in its feeds, and pages fetched twice."""
    load_texts(site, store)
    candidates = [
        Candidate(page.url, page.reading.layout, site.fingerprint(page)) for page in site.pages if page.reading
    ]
    excerpts = {
        landing.url: excerpt
        for _, url, excerpt in store.notes(Topic.EXCERPT)
        if (landing := site.landing(url)) and landing.reading
    }
    second_fetches = {
        probe.url: partial(store.html, probe.key)
        for probe in store.probes()
        if is_second_fetch(probe) and probe.reading
    }
    return learn(candidates, excerpts, lambda url: store.html(site.visits[url].key), stages.hints, second_fetches)


def reread(visits: list[Visit], store: CrawlData, stages: Stages, executor: Executor) -> None:
    batches = list(batched(visits, _PAGES_PER_CALL))
    calls = ((store, stages, {visit.key: visit.url for visit in batch}) for batch in batches)
    for batch, readings in zip(batches, executor.map(_read_pages, calls), strict=True):
        for visit, reading in zip(batch, readings, strict=True):
            visit.reading = reading


def _read_pages(store: CrawlData, stages: Stages, urls: dict[int, str]) -> list[Reading]:
    """Read pages again and store their texts. Readings made with a template are not stored: it is learned anew."""
    reader, readings, texts = PageReader(stages), {}, []
    for key, url in urls.items():
        html = store.html(key)
        try:
            readings[key], text, _ = reader.read(html, url)
        except Exception as error:
            raise AuditError(f"A stage function failed on {url} with {describe(error)}.") from error
        texts.append(text)
    store.save_readings({} if stages.hints.learned else readings, texts)
    return list(readings.values())
