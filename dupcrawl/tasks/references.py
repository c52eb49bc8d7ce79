"""The fixes for what names a URL: canonicals, sitemap entries, hreflang links, internal links and redirects."""

from collections import defaultdict
from collections.abc import Iterator

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.references.hreflang import Fault
from dupcrawl.model import GONE, Hreflang, Outcome, Visit
from dupcrawl.tasks.advice import steps
from dupcrawl.tasks.destinations import Destinations
from dupcrawl.tasks.task import Action, Fix

_MENDED_BY_ADDRESS = (Fault.RELATIVE, Fault.REDIRECTS, Fault.NOT_INDEXABLE)


class References:
    def __init__(self, facts: Facts, destinations: Destinations) -> None:
        self._facts, self._site, self._destinations = facts, facts.site, destinations
        self._canonicals_to: dict[Visit, list[Visit]] = defaultdict(list)
        self._hreflangs_to: dict[str, list[tuple[Visit, Hreflang]]] = defaultdict(list)
        self._redirects_to: dict[str, list[Visit]] = defaultdict(list)
        for page, canonical in facts.canonicals.items():
            if canonical.landing and canonical.landing is not page:
                self._canonicals_to[canonical.landing].append(page)
        for url, links in facts.hreflangs.links.items():
            for link in links:
                self._hreflangs_to[link.url].append((self._site.visits[url], link))
        for visit in self._site.visits.values():
            if visit.location:
                self._redirects_to[visit.location].append(visit)

    def canonical(self, page: Visit, cause: str, sentence: str | None = None) -> Iterator[Fix]:
        target = self._destinations.of(page)
        plain = steps.NAME_ITSELF if target == page.url else steps.NAME_TARGET
        yield Fix(Action.CANONICAL, page.url, target, cause, sentence or plain, review=True)
        if target == page.url and not page.noindex and not self._site.stands_for_itself(page):
            # Its hreflang links did not count until now.
            yield from self.faulty_hreflangs(page, cause)

    def brought_along(self, retired: Visit, cause: str) -> Iterator[Fix]:
        """What must change with a URL that goes, lest it raise a new finding."""
        for page in self._canonicals_to.get(retired, ()):
            if not self._destinations.is_retired(page):
                yield from self.canonical(page, cause)
        yield from self.sitemap_entries(retired, cause)
        for page, link in self._hreflangs_to.get(retired.url, ()):
            if not self._destinations.is_retired(page):
                yield self._hreflang(page, link, cause)

    def sitemap_entries(self, visit: Visit, cause: str) -> Iterator[Fix]:
        sitemaps = self._site.sitemaps.get(visit.url, ())
        if not sitemaps:
            return
        replacement = self._destinations.indexable_for(visit.url)
        if replacement == visit.url:
            yield from self.canonical(visit, cause)
            return
        may_recover = visit.outcome == Outcome.HTTP_ERROR and visit.status not in GONE
        for sitemap in sitemaps:
            if may_recover:
                yield Fix(Action.ADVICE, visit.url, None, cause, steps.MEND_LISTED_PAGE, sitemap)
            elif replacement:
                yield Fix(Action.SITEMAP, visit.url, replacement, cause, steps.RELIST, sitemap)
            else:
                yield Fix(Action.SITEMAP, visit.url, None, cause, steps.UNLIST, sitemap)

    def faulty_hreflangs(self, page: Visit, cause: str) -> Iterator[Fix]:
        for link, fault in self._facts.hreflangs.faults(page):
            if fault in _MENDED_BY_ADDRESS:
                yield self._hreflang(page, link, cause)
            else:
                yield Fix(Action.ADVICE, link.url, None, cause, steps.FOR_HREFLANG[fault], link.sitemap or page.url)

    def links(self, copy: Visit, target: str, cause: str) -> Iterator[Fix]:
        for source in self._facts.relinking.sources(copy, target):
            if source != copy.url:
                yield Fix(Action.LINK, copy.url, target, cause, steps.RELINK, source)

    def older_redirects(self, moved: Visit, target: str) -> Iterator[Fix]:
        for visit in self._redirects_to.get(moved.url, ()):
            yield Fix(Action.ADVICE, visit.url, target, "redirect_chain", steps.SHORTEN_CHAIN)

    def _hreflang(self, page: Visit, link: Hreflang, cause: str) -> Fix:
        """Point the link at what stands for its target, if that links back. Otherwise the link has to go."""
        holder = link.sitemap or page.url
        if link.url not in self._site.visits:
            return Fix(Action.HREFLANG, link.url, link.url, cause, steps.RETARGET_HREFLANG, holder)
        target = self._destinations.indexable_for(link.url)
        is_same_page = target == self._site.final_url(link.url)
        if target and (is_same_page or target == page.url or self._facts.hreflangs.names(target, page.url)):
            return Fix(Action.HREFLANG, link.url, target, cause, steps.RETARGET_HREFLANG, holder)
        return Fix(Action.HREFLANG, link.url, None, cause, steps.REMOVE_HREFLANG, holder, review=True)
