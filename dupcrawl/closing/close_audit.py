"""The closing stage: from the stored crawl to the finished audit."""

import time
from pathlib import Path

from dupcrawl.analysis.gather_facts import Announce, gather_facts
from dupcrawl.analysis.similarity.executor import open_executor
from dupcrawl.closing.coverage.assessment import assess, require_pages
from dupcrawl.closing.load import load_site
from dupcrawl.closing.outputs import Results, write_outputs
from dupcrawl.closing.reextract import settle_texts
from dupcrawl.content.stages import Stages
from dupcrawl.model import Topic
from dupcrawl.options.table import Options
from dupcrawl.processes import Processes
from dupcrawl.report.formats import Summary
from dupcrawl.report.history import Tonight
from dupcrawl.report.summary import Run
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.history import start_of, unanswered_keys
from dupcrawl.store.traffic import load_traffic
from dupcrawl.tasks.plan import judge_and_plan


def close_audit(
    store: CrawlData, name: str, options: Options, out: Path, announce: Announce, processes: Processes | None = None
) -> Summary:
    """Write every output file and the store's results, and return the summary."""
    started = time.monotonic()
    results = evaluate(store, name, options, out, announce, processes)
    announce("Writing the report")
    return write_outputs(out, results, store, started)


def evaluate(
    store: CrawlData, name: str, options: Options, scratch: Path, announce: Announce, processes: Processes | None = None
) -> Results:
    """Work out everything that the outputs say. Temporary files go to `scratch`."""
    site, unread_sitemaps = load_site(store, options)
    require_pages(site, store, options.depth)
    site.traffic = load_traffic(store)

    with open_executor(options.dask, processes) as executor:
        announce("Learning the site's template")
        learned = settle_texts(site, store, Stages.of(options), executor)
        facts = gather_facts(site, store, options, executor, scratch, announce)

        announce("Working out what to change")
        facts, findings, plan = judge_and_plan(facts)

    coverage = assess(facts, learned, unread_sitemaps, store, options)
    crawl_seconds = sum(note.detail for note in store.notes(Topic.SECONDS))
    run = Run(name, options.shown(), learned.describe(), round(crawl_seconds, 2), _tonight(store))
    return Results(facts, findings, plan, coverage, run)


def _tonight(store: CrawlData) -> Tonight | None:
    notes = store.notes(Topic.PAST)
    return Tonight(notes[0].detail, start_of(store), unanswered_keys(store)) if notes else None
