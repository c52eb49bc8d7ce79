"""The URLs that were found and not fetched: still queued, skipped, or cut off as a trap."""

from collections import defaultdict

from dupcrawl.model import DENIED, NOT_ALLOWED, Caveat, Cut, Kind
from dupcrawl.options.table import Options
from dupcrawl.report.formats import Trap
from dupcrawl.report.summary import Coverage
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.frontier import State, unfetched

_EXAMPLES = 3


def assess_frontier(coverage: Coverage, store: CrawlData, options: Options) -> None:
    waiting: list[str] = []
    skipped: dict[str, list[str]] = defaultdict(list)
    cut_off: dict[Cut, list[str]] = defaultdict(list)
    for queued, state, reason in unfetched(store):
        if queued.kind == Kind.SITEMAP:
            coverage.unread_sitemaps.add(queued.url)
        option = None
        if state == State.CUT_OFF and reason:
            cut_off[Cut.of_stored(reason)].append(queued.url)
        elif state == State.SKIPPED and reason:
            skipped[reason].append(queued.url)
            option = {NOT_ALLOWED: "allow", DENIED: "deny"}.get(reason)
        elif state == State.QUEUED and options.depth is not None and queued.depth > options.depth:
            skipped[f"they are over {options.depth} clicks from the start"].append(queued.url)
            option = "depth"
        else:
            waiting.append(queued.url)
        if option and queued.kind == Kind.PAGE:
            coverage.left_out[option] += 1
    if waiting:
        caveat = Caveat.resumable("URLs that were found are not fetched yet, and ", " goes on with them")
        coverage.caveats.append(caveat.about(waiting))
    for reason, urls in sorted(skipped.items()):
        coverage.caveats.append(Caveat.warning(f"URLs were not fetched because {reason}").about(urls))
    if cut_off:
        _assess_traps(coverage, cut_off)


def _assess_traps(coverage: Coverage, cut_off: dict[Cut, list[str]]) -> None:
    if in_doubt := [url for cut, urls in cut_off.items() if cut.is_in_doubt for url in urls]:
        gap = Caveat.gap(
            "URLs were cut off as a trap, but the pages before them differ enough to be content; if they are, list "
            "them in a sitemap, and if not, leave them out with deny"
        )
        coverage.caveats.append(gap.about(in_doubt))
    by_trap: dict[tuple[str, str], list[str]] = defaultdict(list)
    for cut, urls in sorted(cut_off.items()):
        by_trap[cut.kind, cut.pattern] += urls
    coverage.traps = [
        Trap(kind=kind, pattern=pattern, urls=len(urls), examples=sorted(urls)[:_EXAMPLES])
        for (kind, pattern), urls in sorted(by_trap.items(), key=lambda entry: -len(entry[1]))
    ]
    count = coverage.left_out["traps"] = sum(map(len, cut_off.values()))
    largest = coverage.traps[0]["pattern"]
    coverage.add_warnings([f"Crawler traps were cut off, leaving {count:,} URLs; the largest is at {largest}."])
