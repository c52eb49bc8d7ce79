"""Root causes across the open clusters, ranked by the URLs they affect."""

from collections import Counter, defaultdict
from math import comb

from dupcrawl.analysis.clusters import Cluster
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.url_differences import DIFFERENT_PATH, PARAMETER, differences
from dupcrawl.model import Json, Visit
from dupcrawl.urls import parameter_name, site_of, split

SIMILAR_PAGES = "similar_pages"
SOFT_404 = "soft_404"
OTHER_SITE = "other_site"
OTHER_LANGUAGE = "other_language"
_EXAMPLES = 5
_WORDING = {
    "trailing_slash": ("With and without a trailing slash", "Choose one form and redirect the other to it."),
    "index_file": ("A folder and its index file", "Redirect one to the other, and link to that one only."),
    "letter_case": ("Upper and lower case in the path", "Redirect other spellings to the preferred one."),
    "scheme": ("Both http and https", "Redirect every http URL to https."),
    "host": ("More than one host name", "Choose one host name and redirect the others to it."),
    "parameter_order": (
        "Parameters in another order",
        "Write parameters in one order, and name that URL as canonical.",
    ),
    DIFFERENT_PATH: (
        "The same text at different paths",
        "Check that the pages really are the same, then name the preferred URL as canonical or remove the copy.",
    ),
    SIMILAR_PAGES: (
        "Pages with nearly the same text",
        "Give each page text of its own, or merge those that serve the same purpose.",
    ),
    SOFT_404: (
        "Missing pages that answer 200",
        "Answer 404 or 410 where there is no page, and remove the links to it.",
    ),
    OTHER_SITE: (
        "The same text on another site",
        "Decide which is the original, and have each copy name it as canonical.",
    ),
    OTHER_LANGUAGE: (
        "The same text in language or country versions",
        "Translate the text, or have all versions name each other with hreflang.",
    ),
}


def action_for(cause: str) -> str:
    return _WORDING[cause][1]


def causes_of(facts: Facts, member: Visit, cluster: Cluster) -> set[str]:
    """Why a stray member exists. The deepest reason hides the spelling: no parameter rule mends another path."""
    preferred = facts.site.visits[cluster.preferred_url]
    if facts.soft_404_proof(member):
        return {SOFT_404}
    if site_of(member.url) != site_of(preferred.url):
        return {OTHER_SITE}
    found = differences(member.url, preferred.url)
    are_alternates = member.url in facts.site.alternates(preferred.url) or preferred.url in facts.site.alternates(
        member.url
    )
    if are_alternates or (member.language and preferred.language and member.language != preferred.language):
        return {OTHER_LANGUAGE}
    if DIFFERENT_PATH in found:
        return {DIFFERENT_PATH if cluster.kind == "exact" else SIMILAR_PAGES}
    return found


def rank_causes(facts: Facts) -> list[Json]:
    affected: dict[str, dict[str, Cluster]] = defaultdict(dict)
    for cluster in facts.clusters:
        for member in facts.strays(cluster):
            for cause in causes_of(facts, member, cluster):
                affected[cause].setdefault(member.url, cluster)
    names = {cause.removeprefix(PARAMETER) for cause in affected if cause.startswith(PARAMETER)}
    evidence = _parameter_evidence(facts.site, names)
    ranked = []
    for cause, clusters in sorted(affected.items(), key=lambda entry: (-len(entry[1]), entry[0])):
        pairs = evidence.get(name := cause.removeprefix(PARAMETER)) if cause.startswith(PARAMETER) else None
        title, action = (f"The parameter {name}", _parameter_action(name, **pairs)) if pairs else _WORDING[cause]
        examples = [{"url": url, "preferred_url": clusters[url].preferred_url} for url in list(clusters)[:_EXAMPLES]]
        ranked.append(
            {
                "cause": cause,
                "title": title,
                "urls": len(clusters),
                "clusters": len(set(clusters.values())),
                "action": action,
                "examples": examples,
                "evidence": pairs,
            }
        )
    return ranked


def _parameter_evidence(site: Site, names: set[str]) -> dict[str, dict[str, int]]:
    """Of the pairs of pages that differ only by a parameter, how many have the same text. Counted, never listed."""
    texts: dict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)
    for page in site.pages:
        parts = split(page.url)
        for name in names.intersection(map(parameter_name, parts.parameters)):
            rest = parts._replace(query="&".join(pair for pair in parts.parameters if parameter_name(pair) != name))
            texts[name, rest.url][site.fingerprint(page)] += 1
    evidence = {name: {"pairs": 0, "same_content": 0} for name in names}
    for (name, url), counts in texts.items():
        if (without := site.visits.get(url)) and without.reading:
            counts[site.fingerprint(without)] += 1
        evidence[name]["pairs"] += comb(counts.total(), 2)
        evidence[name]["same_content"] += sum(comb(count, 2) for count in counts.values())
    return evidence


def _parameter_action(name: str, pairs: int, same_content: int) -> str:
    if not pairs:
        return f"No two pages differ by {name} alone, so check what it does; set canonicals only on the listed URLs."
    if same_content == pairs:
        return (
            f"{name} never changed the text ({pairs:,} of {pairs:,} pairs are the same): "
            "name the URL without it as canonical, and leave it out of internal links."
        )
    return (
        f"Keep {name}: it changes the text in {pairs - same_content:,} of {pairs:,} pairs. "
        "Set canonicals only on the listed URLs, or make those pages differ more."
    )
