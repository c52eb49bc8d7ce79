"""An audit and its verification in this process. The product's own crawl runs; only HTTP is left out."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from dupcrawl.content.page_reader import PageReader
from dupcrawl.content.stages import Stages
from dupcrawl.crawling.loop import Crawl, CrawlSettings
from dupcrawl.crawling.nightly.stored_pages import content_to_store
from dupcrawl.crawling.recrawl import Recrawl
from dupcrawl.crawling.responses import read_answer, unread
from dupcrawl.crawling.robots import Fetched
from dupcrawl.finished_audits.opening import open_finished
from dupcrawl.model import Outcome
from dupcrawl.run.job import Job
from dupcrawl.verification.subjects import read_tickets
from dupcrawl.verification.verify import verify
from tests.support.audits import Audit
from tests.support.offline import ORIGIN, UNANSWERED, as_paths
from tests.support.sites import Reply

_SETTINGS = CrawlSettings("dupcrawl", obey_robots=True, concurrency=1000, download_delay=0)


class _Fetcher:
    def __init__(self, site, crawl, options):
        self._site, self._crawl, self._reader = site, crawl, PageReader(Stages.of(options))
        self.requested = []

    def _reply(self, url):
        self.requested.append(path := url.removeprefix(ORIGIN))
        reply = self._site.get(path) or self._site.get("*") or Reply(status=404)
        return Reply(reply) if isinstance(reply, str) else reply

    async def fetch(self, url, kind):
        reply = self._reply(url)
        return Fetched(reply.status, _filled(reply.body))

    async def ask(self, queued):
        return self._answer(queued)

    def _answer(self, queued):
        if (reply := self._reply(queued.url)) is UNANSWERED:
            return unread(queued, Outcome.FAILED, "the connection was dropped")
        headers = {name: [_filled(value)] for name, value in {"Content-Type": reply.type, **reply.headers}.items()}
        answer = read_answer(queued, reply.status, lambda name: headers.get(name, []), _filled(reply.body))
        if answer.visit.outcome == Outcome.PAGE:
            answer.visit.reading, text, raw_text = self._reader.read(answer.html, queued.url)
            answer.content = content_to_store(answer, text, raw_text, False)
        return answer

    def send(self, queued):
        self._crawl.notice(answer := self._answer(queued))
        self._crawl.settle(answer)

    def is_idle(self):
        return True

    def run(self):
        async def crawl():
            async for answer in self._crawl.run(self, lambda: False):
                self._crawl.settle(answer)
            await self._crawl.frontier.flush()

        asyncio.run(crawl())


def _filled(text):
    return text.replace("{{origin}}", ORIGIN).encode()


def audit(site, out, **given):
    """`site` has a reply for each path."""
    job = Job()
    job.open({"start": f"{ORIGIN}/", "out": str(out), **given}, None)
    _Fetcher(site, Crawl(job.frontier, job.options, _SETTINGS, job.seeds[0]), job.options).run()
    job.close(lambda step: None)
    job.release_folder()
    return Audit(Path(out), ORIGIN)


@dataclass
class Verified:
    results: list
    requested: list

    @property
    def verdicts(self):
        """The state and the reason of each path."""
        examples = (example for result in self.results for example in result["examples"])
        return {example["url"]: (example["state"], example["reason"]) for example in examples}


def verified(audited, site, *task_ids, **given):
    requested = []

    def fetch(job):
        job.open({}, None)
        crawl = Recrawl(job.frontier, job.options, _SETTINGS, job.seeds[0], job.wanted.with_alternates)
        (fetcher := _Fetcher(site, crawl, job.options)).run()
        requested.extend(fetcher.requested)

    with open_finished(str(audited.out), None, {}, lambda step: None) as finished:
        tickets = read_tickets(finished, audited.out, task_ids)
        return Verified(as_paths(verify(finished, tickets, given, fetch, lambda step: None)), requested)
