"""Why a URL that the crawl knew of has no row."""

from collections.abc import Iterator

from dupcrawl.model import DENIED, NOT_ALLOWED, Kind
from dupcrawl.report.formats import Summary
from dupcrawl.report.wording import PROBE_RESULTS
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.frontier import State, unfetched

_SKIPPED = {
    DENIED: "It was left out on purpose, by the audit's deny setting.",
    NOT_ALLOWED: "It was left out on purpose, by the audit's allow setting.",
}


def unchecked_urls(summary: Summary, store: CrawlData) -> Iterator[tuple[str, str]]:
    """Each with the reason."""
    for probe in summary["probes"]:
        result = PROBE_RESULTS[probe["result"]]
        yield probe["url"], f"No link to it was found, but the audit tried it as a variant. The result: {result}."
    depth = summary["options"]["depth"]
    for queued, state, reason in unfetched(store):
        if queued.kind != Kind.PAGE:
            continue
        if state == State.CUT_OFF:
            yield queued.url, "It was cut off, since the site makes up such URLs without end."
        elif state == State.SKIPPED and reason:
            yield queued.url, _SKIPPED.get(reason, f"It is among the URLs that were skipped because {reason}.")
        elif state == State.QUEUED and depth is not None and queued.depth > depth:
            yield queued.url, f"It was left out on purpose, as it lies more than {depth} clicks from the start."
        else:
            yield queued.url, "It was found, but the crawl stopped before its turn."
