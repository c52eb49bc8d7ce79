"""The changes to what names a URL: sitemap entries, hreflang links, internal links and older redirects."""

from collections.abc import Iterator

from dupcrawl.analysis.references.hreflang import Fault
from dupcrawl.analysis.structure.parameter_effects import values_of
from dupcrawl.model import GONE, Hreflang, Outcome, Visit
from dupcrawl.rules.judging import RULES
from dupcrawl.rules.rule import Action
from dupcrawl.tasks import moves
from dupcrawl.tasks.fates.canonicals import REDIRECTED_REFERENCES, redirecting_respelling
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.task import Change, Fix, Reason
from dupcrawl.urls.differences import DIFFERENT_PATH, differences, parameter_names
from dupcrawl.urls.languages import X_DEFAULT
from dupcrawl.urls.parameters import SESSION_NAME, TOKEN, Role, names_in, role_of

IGNORED_HREFLANG = "Search engines may ignore such links, and show visitors the wrong language or country."
_FEWEST_LINKED_ALIKE = 5
_STATES = {
    "redirects": "redirect",
    "noindex": "are noindex",
    "canonical": "name another canonical",
    "blocked": "robots.txt forbids",
    "error": "are gone",
}


def _hreflang(name: str, title: str, how: str) -> Reason:
    return Reason(name, Action.HREFLANG, title, IGNORED_HREFLANG, how, cause="hreflang_invalid")


_RELATIVE = _hreflang(
    "relative_hreflang", "hreflang links are relative{on}", "Have the template write each link's whole URL."
)
_WRONG_ADDRESS = _hreflang(
    "hreflang_to_copy",
    "hreflang links lead to a redirect or a copy of the translation{on}",
    "Have each link name the URL under which that translation is indexed.",
)
_WITHOUT_NUMBER = _hreflang(
    "hreflang_without_number",
    "The hreflang links of later pages lack the page number{on}",
    "Have each later page name the page with its number in the other languages, and leave out those without one.",
)
_NO_TRANSLATION = _hreflang(
    "hreflang_to_nothing",
    "hreflang links lead to pages that cannot be indexed{on}",
    "Remove the links to pages that are missing or noindex, or that name the original because they are not translated.",
)
_SITEMAP = Reason.of(RULES["sitemap_not_canonical"])._replace(title="Sitemaps list URLs that {either}{at}")
_LINKED_COPY = Reason.of(RULES["linked_not_canonical"])._replace(
    title="Internal links lead to copies, not to their canonical{at}"
)


def _linked(name: str, title: str, how: str) -> Reason:
    return _LINKED_COPY._replace(name=name, title=title, how=how, cause="linked_not_canonical")


_LINKED_UNDER_CATEGORY = _linked(
    "linked_under_category",
    "Internal links lead to pages under a category's folder, not to their canonical",
    "In the template of the lists, link to each page's canonical URL, without the category.",
)
_LINKED_WITH_MORE = _linked(
    "linked_with_parameters",
    "Internal links add parameters that the canonical leaves out: {details}",
    "Leave {details} out of the links to {targets}, in the template or text that holds them.",
)
_LINKED_WITH_TOKEN = _linked(
    "linked_with_token",
    "Internal links carry a session ID or another token: {details}",
    "Keep {details} out of links; a session belongs in a cookie, which is often one setting. Some sites spare search "
    "engines such links already: Search Console's live test shows the page as Google gets it.",
)
_LINKED_REDIRECT = Reason.of(RULES["linked_redirect"])._replace(title="Internal links lead to redirects")


class References:
    """A reference changes in the task of the URL that it names, if that goes. Otherwise it makes a task of its own."""

    def __init__(self, fates: Fates) -> None:
        self._fates, self._facts, self._site = fates, fates.facts, fates.site
        self._own: dict[tuple[Visit, Reason, object], Change] = {}
        self._mend_sitemaps()
        self._mend_hreflangs()
        self._shorten_redirects()
        self._note_links()

    @property
    def changes(self) -> list[Change]:
        return list(self._own.values())

    def links(self, change: Change) -> Iterator[Fix]:
        """The rows for the links to a change's URL, except where visitors need them."""
        visit, action = change.visit, change.reason.action
        if visit.url not in self._site.visits or not (action == Action.LINK or change.goes):
            return
        target = self._fates.end_of(visit.url)
        if action == Action.REMOVE:
            sources, advice = self._facts.links.sources(visit.url), "Remove the link, or correct it."
        elif visit.location:
            sources, advice = self._facts.links.sources(visit.url), "Link to the target instead."
            target = change.target
        elif target:
            sources, advice = self._facts.relinking.sources(visit, target), "Link to the target instead."
        else:
            return
        yield from (
            Fix(Action.LINK, visit.url, target, "", advice, source) for source in sources if source != visit.url
        )

    def _own_change(self, visit: Visit, reason: Reason, where: moves.Move | str = "", detail: str = "") -> Change:
        change = self._own.setdefault((visit, reason, where), Change(visit, reason, where=where))
        change.details += (detail,) if detail else ()
        return change

    def _leaving(self, url: str) -> Change | None:
        """The change that sends away the page at a URL."""
        landing = self._site.landing(url)
        return self._fates.changes[landing] if landing and self._fates.goes(landing) else None

    def _mend_sitemaps(self) -> None:
        for url, sitemaps in self._site.sitemaps.items():
            visit = self._site.visits.get(url)
            if visit is None or (visit.outcome == Outcome.HTTP_ERROR and visit.status not in GONE):
                continue  # it may recover, so it waits for advice
            change = self._leaving(url)
            if change is None and not self._fates.findings.is_actionable(visit, "sitemap_not_canonical"):
                continue
            target = self._fates.end_of(url)
            if target == url:
                continue
            target = target if target in self._site.visits else None
            advice = "List the target instead, unless it is listed already." if target else "Remove the entry."
            change = change or self._sitemap_change(visit, target)
            change.references += [Fix(Action.SITEMAP, url, target, "", advice, sitemap) for sitemap in sitemaps]

    def _sitemap_change(self, visit: Visit, target: str | None) -> Change:
        move = redirecting_respelling(visit.url, self._fates)
        if move and target:
            change = self._own_change(
                visit, REDIRECTED_REFERENCES._replace(action=Action.SITEMAP), move, "sitemap entries"
            )
        else:
            state = self._fates.findings.evidence(visit, "sitemap_not_canonical")["because"][0]
            change = self._own_change(visit, _SITEMAP, detail=_STATES[state])
        change.target = target
        return change

    def _mend_hreflangs(self) -> None:
        fates, hreflangs = self._fates, self._facts.hreflangs
        for url, links in hreflangs.links.items():
            page = self._site.visits[url]
            if fates.end_of(url) != url or page in fates.vetoed:
                continue
            # Its links did not count until its canonical was mended.
            released = None if self._site.stands_for_itself(page) else fates.changes.get(page)
            is_told = released or fates.findings.is_actionable(page, "hreflang_invalid")
            faults = dict(hreflangs.faults(page))
            for link in links:
                change, fault = self._leaving(link.url), faults.get(link)
                if change is None and not (is_told and fault):
                    continue
                target = self._hreflang_target(page, link)
                if released and target and link.code != X_DEFAULT and not self._is_returned(page, target):
                    target = None
                if target != link.url or fault == Fault.RELATIVE:
                    change = change or released or self._hreflang_change(page, link, target, fault)
                    advice = "Give the hreflang link the target's whole URL." if target else "Remove the hreflang link."
                    change.references.append(
                        Fix(Action.HREFLANG, link.url, target, "", advice, link.sitemap or url, subject=url)
                    )

    def _hreflang_target(self, page: Visit, link: Hreflang) -> str | None:
        """The URL that a link should have: its own, that of the same translation elsewhere, or none."""
        facts, landing = self._facts, self._site.landing(link.url)
        end = self._fates.end_of(link.url)
        if link.url not in self._site.visits or (landing and landing.is_unanswered):
            return link.url
        if landing is None or end is None:
            return end
        target = self._site.visits.get(end)
        if link.code == X_DEFAULT:
            return link.url if target is landing else end
        if target and self._lacks_number(page, target):
            same_page = facts.lists.same_page_of(target, page)
            return same_page.url if same_page and self._fates.end_of(same_page.url) == same_page.url else None
        if target is None or target is landing:
            return end
        is_same_language = facts.sections.language(landing) == facts.sections.language(target)
        has_other_code = facts.hreflangs.code_of(end) not in (None, link.code)
        return end if is_same_language and not has_other_code and self._is_returned(page, end) else None

    def _is_returned(self, page: Visit, url: str) -> bool:
        """Whether the page at a URL will link back, as far as the crawl shows."""
        other = self._site.visits.get(url)
        if other is None or other is page or other.outcome != Outcome.PAGE:
            return True
        named = {self._fates.end_of(link.url) for link in self._facts.hreflangs.links.get(url, ())}
        return page.url in named or (
            self._facts.lists.pagers.first_page(page).url in named and self._facts.lists.pagers.is_later(other)
        )

    def _lacks_number(self, page: Visit, target: Visit) -> bool:
        pagers = self._facts.lists.pagers
        is_first = not pagers.is_later(target) and pagers.is_later(page)
        return is_first and not self._facts.hreflangs.names(target.url, page.url)

    def _hreflang_change(self, page: Visit, link: Hreflang, target: str | None, fault: Fault | None) -> Change:
        landing = self._site.landing(link.url)
        if landing and self._lacks_number(page, landing):
            return self._own_change(page, _WITHOUT_NUMBER)
        if target is None:
            return self._own_change(page, _NO_TRANSLATION)
        move = redirecting_respelling(link.url, self._fates)
        if move and target == self._site.final_url(link.url):
            return self._own_change(
                page, REDIRECTED_REFERENCES._replace(action=Action.HREFLANG), move, "hreflang links"
            )
        return self._own_change(page, _RELATIVE if fault == Fault.RELATIVE else _WRONG_ADDRESS)

    def _shorten_redirects(self) -> None:
        for visit in self._site.visits.values():
            change = self._leaving(visit.url) if visit.location else None
            if change and change.reason.action == Action.REDIRECT:
                advice = "Point this existing redirect at the target, so that the new rule makes no chain."
                change.references.append(Fix(Action.ADVICE, visit.url, change.target, "redirect_chain", advice))

    def _note_linked_redirect(self, visit: Visit, respellings: set[moves.Move | str]) -> None:
        """Its links come along with the other references that redirect in the same way."""
        leaving = self._leaving(visit.url)
        if leaving and leaving.reason.action != Action.REDIRECT:
            return  # visitors may need that page, and no fix leads to one that goes
        move = redirecting_respelling(visit.url, self._fates)
        if move and move in respellings:
            change = self._own_change(visit, REDIRECTED_REFERENCES._replace(action=Action.LINK), move)
            change.is_follower = True
        else:
            change = self._own_change(visit, _LINKED_REDIRECT)
        change.target = leaving.target if leaving else self._site.final_url(visit.url)

    def _as_detail(self, name: str, linked: Visit) -> str:
        """`?page=1`, since the list's other pages need their numbers."""
        position = self._facts.lists.pagers.positions.get(linked)
        is_pager = position and position.counter.parameter == name and self._facts.lists.is_list(linked)
        return f"?{name}={values_of(linked.url, name)[0]}" if is_pager else f"?{name}"

    def _note_links(self) -> None:
        fates, site = self._fates, self._site
        candidates = {}
        others = (*fates.changes.values(), *self._own.values())
        respellings = {change.where for change in others if change.reason.name == REDIRECTED_REFERENCES.name}
        for visit in site.visits.values():
            is_linked_copy = visit.names_other_canonical and fates.findings.is_actionable(visit, "linked_not_canonical")
            if visit.location and fates.findings.is_actionable(visit, "linked_redirect"):
                self._note_linked_redirect(visit, respellings)
            elif is_linked_copy and visit not in fates.changes and not names_longer_address(visit):
                page = site.visits.get(fates.end_of(visit.url) or "")
                if page and page is not visit and next(self._facts.relinking.sources(visit, page.url), None):
                    if by_query := _how_queries_differ(visit.url, page.url):
                        reason, names = by_query
                        change = self._own_change(visit, reason)
                        change.target = page.url
                        change.details = tuple(self._as_detail(name, visit) for name in names)
                    else:
                        candidates[visit] = moves.moves_between(visit, page, self._facts)
        explained = moves.explain(candidates, _FEWEST_LINKED_ALIKE)
        for visit in candidates:
            move = explained.get(visit)
            is_under_category = move is not None and move.kind == moves.ANY_FOLDER
            change = self._own_change(visit, _LINKED_UNDER_CATEGORY if is_under_category else _LINKED_COPY, move or "")
            change.target = fates.end_of(visit.url)


def names_longer_address(page: Visit) -> bool:
    """Whether a page's canonical has a parameter that its URL lacks. Then either of them may be the mistake."""
    return page.canonical is not None and not set(names_in(page.canonical)) <= set(names_in(page.url))


def _how_queries_differ(linked: str, canonical: str) -> tuple[Reason, list[str]] | None:
    """With the parameters to name. A token comes last, since it is often on every link and would hide the rest."""
    found = differences(linked, canonical)
    names = [] if DIFFERENT_PATH in found else parameter_names(found)
    added = [name for name in names if not values_of(canonical, name)]
    tokens = [
        name
        for name in added
        if SESSION_NAME.fullmatch(name)
        or (role_of(name) == Role.UNKNOWN and any(map(TOKEN.match, values_of(linked, name))))
    ]
    if others := [name for name in added if name not in tokens]:
        return _LINKED_WITH_MORE, others
    return (_LINKED_WITH_TOKEN, tokens) if tokens else None
