"""Where each page's canonical should point once every fix is made, so that no two fixes make a chain."""

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.references.canonical_variants import is_view_of
from dupcrawl.analysis.references.canonicals import LEAST_SHARE
from dupcrawl.model import Outcome, Visit
from dupcrawl.tasks.copies import Copy
from dupcrawl.tasks.task import Action

_LONGEST_CHAIN = 20


class Destinations:
    def __init__(self, facts: Facts, copies: list[Copy], remedies: dict[Visit, Action]) -> None:
        self._facts, self._site = facts, facts.site
        self._successors = {copy.page: copy.original for copy in copies if remedies[copy.page] != Action.ADVICE}
        self._known: dict[Visit, str] = {}
        for copy in copies:
            original = copy.original
            if original not in self._successors and not self._names_outsider_soundly(original, copy):
                self._known[original] = original.url

    def is_retired(self, page: Visit) -> bool:
        """Whether a task has this page redirect to another, or name one as canonical."""
        return page in self._successors

    def of(self, page: Visit, depth: int = 0) -> str:
        """The URL that stands for a page in the end. It is the page's own if no other can."""
        if page not in self._known:
            self._known[page] = page.url  # what a circle ends on
            if depth < _LONGEST_CHAIN:
                self._known[page] = self._follow(page, depth)
        return self._known[page]

    def indexable_for(self, url: str) -> str | None:
        """The URL to list in place of another in a sitemap or an hreflang link, if any is fit for that."""
        landing = self._site.landing(url)
        if landing is None or not self._is_fit(landing):
            return None
        final = self._site.visits.get(self.of(landing))
        return final.url if final and self._is_fit(final) else None

    def _names_outsider_soundly(self, original: Visit, copy: Copy) -> bool:
        canonical = self._facts.canonicals.get(original)
        if canonical is None or not canonical.is_sound or canonical.mismatches:
            return False
        return canonical.target is None or copy.cluster not in self._facts.clusters.of(canonical.target)

    def _follow(self, page: Visit, depth: int) -> str:
        successor = self._successors.get(page)
        named_url = successor.url if successor else self._secure(page)
        if named_url in (None, page.url):
            return page.url
        named = self._site.visits.get(named_url or "")
        if named is None or named.outcome in (Outcome.TOO_LARGE, Outcome.BLOCKED):
            is_open = named_url not in self._site.closed_to_googlebot
            return named_url if named_url and is_open else page.url
        if not self._is_fit(named):
            return page.url
        destination = self.of(named, depth + 1)
        return destination if self._can_stand_for(destination, page) else page.url

    def _secure(self, page: Visit) -> str | None:
        """Where the page's canonical ends up, but never on http for an https page."""
        url = self._site.named_url(page)
        if url and url.startswith("http:") and page.url.startswith("https:"):
            secure = url.replace("http:", "https:", 1)
            return self._site.final_url(secure) if secure in self._site.visits else None
        return url

    def _is_fit(self, visit: Visit) -> bool:
        if visit.outcome not in (Outcome.PAGE, Outcome.NOT_HTML) or visit.noindex:
            return False
        return visit.url not in self._site.closed_to_googlebot and visit not in self._site.soft_404s

    def _can_stand_for(self, url: str, page: Visit) -> bool:
        target = self._site.visits.get(url)
        if target is None or target.outcome in (Outcome.TOO_LARGE, Outcome.BLOCKED):
            return True
        if page in self._site.script_redirects or is_view_of(page, url, self._site):
            return True
        return self._facts.overlap.share_held(page, target) >= LEAST_SHARE
