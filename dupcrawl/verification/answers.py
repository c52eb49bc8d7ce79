"""What became of the requests: which gave no answer to go by, and where the others lead a search engine."""

from functools import cached_property
from http import HTTPStatus

from dupcrawl.closing.coverage.answers import fate
from dupcrawl.model import OUTSIDE_LIVE, Outcome, Topic, Visit
from dupcrawl.store.caveats import noted_sitemaps
from dupcrawl.store.frontier import unfetched
from dupcrawl.verification.excerpts import Excerpt

_TURNED_AWAY = (
    HTTPStatus.UNAUTHORIZED,
    HTTPStatus.FORBIDDEN,
    HTTPStatus.PROXY_AUTHENTICATION_REQUIRED,
    HTTPStatus.REQUEST_TIMEOUT,
    HTTPStatus.TOO_MANY_REQUESTS,
)


class Answers:
    """Every reason is worded to follow the URL that it is about."""

    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt, self._site = excerpt, excerpt.site

    @cached_property
    def _skipped(self) -> dict[str, str | None]:
        return {queued.url: reason for queued, _, reason in unfetched(self._excerpt.store)}

    @cached_property
    def _stop(self) -> str:
        causes = [note.subject for note in self._excerpt.store.notes(Topic.STOP)]
        return f": {causes[0][0].lower()}{causes[0][1:].removesuffix('; ')}" if causes else ""

    @cached_property
    def _partly_read_sitemaps(self) -> set[str]:
        return noted_sitemaps(self._excerpt.store)

    def doubt(self, url: str) -> str | None:
        """Why it is not known what a search engine gets at this URL."""
        visit = self._site.visits.get(url)
        if visit is None:
            return self._not_fetched(url)
        if visit.outcome == Outcome.BLOCKED and url in self._site.closed_to_googlebot:
            return None
        is_unread = visit.outcome in (Outcome.FAILED, Outcome.TOO_LARGE, Outcome.BLOCKED)
        return fate(visit) if is_unread or visit.is_challenge or visit.status in _TURNED_AWAY else None

    def doubt_at_end(self, url: str) -> str | None:
        """The same for the end of its redirects."""
        end = self._site.final_url(url)
        doubt = end and self.doubt(end)
        return doubt and (doubt if end == url else f"redirects to {end}, which {doubt}")

    def sitemap_doubt(self, url: str) -> str | None:
        """One that is gone may only have another name now."""
        unread = {visit.url: visit for visit in self._excerpt.unread_sitemaps}
        while visit := unread.pop(url, None):
            if not visit.location:
                return fate(visit)
            url = visit.location
        if any(visit.url == url for visit in self._excerpt.unread_sitemaps):
            return "redirects in a circle"
        if url in self._skipped:
            return self._not_fetched(url)
        return "was not read to its end" if url in self._partly_read_sitemaps else None

    def _not_fetched(self, url: str) -> str:
        if url not in self._site.scope:
            return "is on a site that was not audited"
        reason = self._skipped.get(url)
        if reason == OUTSIDE_LIVE:
            return "lies outside the address that the build stands for"
        return f"is among the URLs that are not fetched because {reason}" if reason else f"was not fetched{self._stop}"

    def end_of(self, url: str) -> Visit | None:
        """Where redirects and then a working canonical lead."""
        landing = self._site.landing(url)
        canonical = self._excerpt.facts.canonicals.get(landing) if landing else None
        return (canonical.target or landing) if canonical and canonical.is_sound else landing

    def unfitness(self, url: str) -> str | None:
        """Why nothing can be indexed at the end of this URL, if that is certain."""
        site = self._site
        if site.final_url(url) is None:
            return "redirects in a circle"
        end = self.end_of(url)
        if end is None or self.doubt(end.url):
            return None
        if end.outcome == Outcome.HTTP_ERROR:
            return f"answers {end.status}"
        if end.url in site.closed_to_googlebot:
            return "is forbidden to Googlebot by robots.txt"
        if end.noindex:
            return "is noindex"
        if end in site.soft_404s:
            return "says that it was not found"
        canonical = self._excerpt.facts.canonicals.get(end)
        return "has a canonical that leads in a circle" if canonical and canonical.loops else None
