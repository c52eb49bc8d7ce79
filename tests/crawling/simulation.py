"""A crawl without HTTP: `Traps` driven breadth-first over a site that is a function."""

import heapq
from collections import Counter
from dataclasses import dataclass, field

from dupcrawl.crawling.traps.detector import Traps, counters_needed
from dupcrawl.crawling.traps.freshness import Harvest
from dupcrawl.model import Batch, Cut, QueuedUrl
from dupcrawl.urls import resolve

ORIGIN = "http://shop.test"
LEASE = 32


@dataclass
class Crawled:
    fetched: set[str] = field(default_factory=set)
    traps: Counter[Cut] = field(default_factory=Counter)

    @property
    def kinds(self):
        return {trap.kind for trap in self.traps}

    @property
    def is_in_doubt(self):
        return any(trap.is_in_doubt for trap in self.traps)

    def count(self, words):
        return sum(words in path for path in self.fetched)


def simulate(site, within, in_doubt=False):
    """`site(path)` gives a page's text, its hrefs and, if it likes, whether it is noindex."""
    traps, stored, crawled = Traps(), Counter(), Crawled()
    queue, seen = [(0, 0, QueuedUrl(f"{ORIGIN}/"))], {f"{ORIGIN}/"}
    while queue:
        queued_urls = [heapq.heappop(queue)[2] for _ in range(min(LEASE, len(queue)))]
        counters, batch = Counter({key: stored[key] for key in counters_needed(queued_urls)}), Batch()
        for queued, trap in [(queued, traps.verdict(queued, counters)) for queued in queued_urls]:
            if trap:
                crawled.traps[trap] += 1
                continue
            crawled.fetched.add(path := queued.url.removeprefix(ORIGIN))
            text, hrefs, *noindex = site(path)
            found = sorted({resolve(href, queued.url) for href in hrefs} - seen)
            seen.update(found)
            for onward in traps.follow(queued, Harvest(text, found, *noindex), batch):
                heapq.heappush(queue, (onward.depth, onward.key, onward))
        stored.update(batch.sums)
        stored |= batch.peaks
        assert len(crawled.fetched) <= within, f"still going, as at {queued_urls[0]}"
    assert crawled.is_in_doubt == in_doubt
    return crawled
