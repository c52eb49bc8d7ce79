"""Findings that only Search Console's clicks can show."""

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import GONE, LANDING_PAGE_CLICKS, Severity, Visit
from dupcrawl.rules.rule import Advice, Basis, Hit, rule
from dupcrawl.urls.differences import plain_path


@rule(
    Severity.WARNING,
    Basis.PAGE_ALONE,
    name="Lost page",
    message="This URL has clicks, but answers 404 or 410, or redirects to the home page.",
    advice=Advice(
        title="URLs that searchers click are gone",
        why="Their visitors miss what they came for, and search engines drop them, also where they lead to the "
        "home page.",
        action="Restore each page, or redirect it permanently to the one that has taken its place. Where none has, "
        "404 or 410 is right.",
    ),
)
def lost_page(visit: Visit, facts: Facts) -> Hit | None:
    site = facts.site
    landing = site.landing(visit.url) if site.clicks(visit.url) else None
    if landing is None:
        return None
    is_form_of_home = plain_path(visit.url) in ("", plain_path(landing.url))
    if landing.status in GONE or (landing in site.homes and not is_form_of_home):
        return Hit({"clicks": site.clicks(visit.url), "status": visit.status, "final_url": landing.url})
    return None


@rule(
    Severity.NOTICE,
    Basis.PAGE_ALONE,
    name="Canonical overruled",
    message="This URL names another as canonical, but has more clicks than that one.",
    advice=Advice(
        title="Google shows pages instead of the canonical that they name",
        why="Search Console credits clicks to the URL that Google chose, so it has not followed these canonicals.",
        action="Decide which URL should be found. Then have links, sitemap and canonicals all name that one.",
    ),
)
def canonical_overruled(visit: Visit, facts: Facts) -> Hit | None:
    site = facts.site
    clicks = site.clicks(visit.url)
    target = site.named_url(visit) if clicks >= LANDING_PAGE_CLICKS else None
    if target is None or target == visit.url or clicks <= site.clicks(target):
        return None
    return Hit({"target": target, "clicks": clicks, "target_clicks": site.clicks(target)})
