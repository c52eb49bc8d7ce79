"""Findings about sitemaps and links that point at a URL which is not to be indexed."""

from itertools import islice

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.kinds_of_page.utility_pages import SIGN_IN
from dupcrawl.model import TEMPORARY_REDIRECTS, Outcome, Severity, Visit
from dupcrawl.rules.rule import Action, Advice, Basis, Hit, rule
from dupcrawl.urls.differences import RESPELLINGS, differences

_SOURCES_SHOWN = 20


@rule(
    Severity.WARNING,
    Basis.SITEMAP,
    name="Wrong URL in a sitemap",
    message="A sitemap lists this URL, though it redirects, fails, is blocked or noindex, or names another canonical.",
    advice=Advice(
        title="Sitemaps list URLs that cannot be indexed as they are",
        why="A sitemap suggests to search engines which URLs to keep, so these entries contradict the pages.",
        action="List only URLs that answer 200, are indexable and name themselves. Change this in the sitemap's "
        "generator.",
    ),
    fix=Action.SITEMAP,
)
def sitemap_not_canonical(visit: Visit, facts: Facts) -> Hit | None:
    if visit.url not in facts.site.sitemaps:
        return None
    states = {
        "redirects": visit.location,
        "noindex": visit.noindex,
        "canonical": visit.names_other_canonical,
        "blocked": visit.url in facts.site.closed_to_googlebot,
        "error": visit.outcome == Outcome.HTTP_ERROR and not visit.is_challenge,
    }
    because = [state for state, holds in states.items() if holds]
    return Hit({"sitemap": facts.site.sitemaps[visit.url][0], "because": because}) if because else None


@rule(
    Severity.NOTICE,
    Basis.LINKING_PAGES,
    name="Links to a canonicalised URL",
    message="Internal links point here, though this page names another canonical.",
    advice=Advice(
        title="Internal links lead to copies instead of their canonical URL",
        why="The canonicals are right, but search engines fetch every copy, and may follow the links rather than "
        "the tag.",
        action="Change the link in the template that writes it, so that it leads to the canonical URL.",
    ),
    fix=Action.LINK,
)
def linked_not_canonical(visit: Visit, facts: Facts) -> Hit | None:
    count = facts.links.count(visit.url)
    if not visit.names_other_canonical or not count:
        return None
    sources = list(islice(facts.links.sources(visit.url), _SOURCES_SHOWN))
    evidence = {"canonical_url": visit.canonical, "inlinks": count, "linked_from": sources}
    return Hit(evidence, _needs_work(visit, facts))


@rule(
    Severity.NOTICE,
    Basis.LINKING_PAGES,
    name="Links that redirect",
    message="Internal links point here, though this URL redirects.",
    advice=Advice(
        title="Internal links lead to redirects",
        why="Each costs visitors and crawlers one more request, and breaks on the day that the redirect is dropped.",
        action="Change each link, in the template or text that holds it, to the URL at the end of the redirect.",
    ),
    fix=Action.LINK,
)
def linked_redirect(visit: Visit, facts: Facts) -> Hit | None:
    site = facts.site
    final_url = site.final_url(visit.url) if visit.location and facts.links.count(visit.url) else None
    landing = site.visits.get(final_url or "")
    if final_url is None or (landing and site.utility_pages.get(landing) == SIGN_IN):
        return None
    is_temporary = visit.status in TEMPORARY_REDIRECTS
    is_respelling = differences(visit.url, final_url) <= RESPELLINGS
    evidence = {
        "final_url": final_url,
        "inlinks": facts.links.count(visit.url),
        "linked_from": list(islice(facts.links.sources(visit.url), _SOURCES_SHOWN)),
        "chain": final_url != visit.location,
        "temporary": is_temporary and is_respelling,
    }
    # A link that leaves the site by a redirect, or follows a temporary one such as /latest, is meant to.
    is_served = landing is not None and landing.outcome in (Outcome.PAGE, Outcome.NOT_HTML)
    return Hit(evidence, is_served and (is_respelling or not is_temporary))


def _needs_work(page: Visit, facts: Facts) -> bool:
    """Either the canonical is wrong, or some link can go to it without taking anything from a visitor."""
    canonical = facts.canonicals[page]
    if not facts.site.may_be_indexed(page):
        return False
    if not canonical.is_sound:
        return True
    if canonical.mismatches:
        return not facts.lists.is_view_of(page, canonical.url)
    return next(facts.relinking.sources(page, canonical.url), None) is not None
