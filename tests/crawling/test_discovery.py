from collections import Counter
from contextlib import closing

from dupcrawl.crawling.discovery import Discovery
from dupcrawl.crawling.frontier import Frontier
from dupcrawl.crawling.responses import read_answer
from dupcrawl.crawling.traps.detector import Traps
from dupcrawl.model import Kind, QueuedUrl
from dupcrawl.run.job import Job
from tests.support.jobs import START
from tests.support.sites import document, links

COUNT = 10_000


class CountedUrl(str):
    """Fails once it is compared more often than a look-up by hash needs."""

    __hash__ = str.__hash__
    comparisons = 0

    def __eq__(self, other):
        self.comparisons += 1
        assert self.comparisons < 10, "one feed is held against link after link"
        return super().__eq__(other)


def test_a_page_with_thousands_of_feeds_and_links_does_not_cost_their_product(out):
    feeds = "".join(f"<link rel=alternate type=application/rss+xml href=/feed{n}>" for n in range(COUNT))
    html = document(links("/feed0", *(f"/p{n}" for n in range(COUNT))), feeds)
    answer = read_answer(QueuedUrl(START), 200, lambda name: [], html.encode())
    answer.metadata.feeds[:] = map(CountedUrl, answer.metadata.feeds)

    job = Job()
    job.open({"start": START, "out": out}, None)
    with closing(job.frontier.pages.database):
        frontier = Frontier(job.frontier, job.options, concurrency=1)
        Discovery(frontier, Traps(), job.options).follow(answer)
    job.release_folder()
    assert Counter(queued.kind for queued in frontier.batch.queued_urls) == {Kind.FEED: COUNT, Kind.PAGE: COUNT}
