"""Findings about a whole site."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.probes import are_joined
from dupcrawl.model import Severity, Visit
from dupcrawl.rules.rule import Basis, Hit, rule
from dupcrawl.urls import site_of, split

_EXAMPLES = 3


@rule(
    Severity.CRITICAL,
    "The site also answers under its other scheme or www. form, with nothing to join the two.",
    Basis.MIRRORED_PAIRS,
)
def site_mirror(facts: Facts) -> Iterator[Hit]:
    forms: dict[tuple[str, str, str], list[Visit]] = defaultdict(list)
    for page in (*facts.site.pages, *facts.site.probes):
        if fingerprint := facts.site.fingerprint(page):
            forms[site_of(page.url), page.url.split("/", 3)[3], fingerprint].append(page)
    mirrored: dict[str, list[tuple[Visit, Visit]]] = defaultdict(list)
    for (site, _, _), pages in forms.items():
        mirrored[site] += [(a, b) for a, b in combinations(pages, 2) if a.url != b.url and not are_joined(a, b)]
    for site, pairs in sorted(mirrored.items()):
        if pairs:
            evidence = {
                "site": f"{split(pairs[0][0].url).scheme}://{site}/",
                "origins": sorted({split(page.url).origin for pair in pairs for page in pair}),
                "examples": [[a.url, b.url] for a, b in pairs[:_EXAMPLES]],
            }
            yield Hit(evidence, any(not a.noindex and not b.noindex for a, b in pairs))


@rule(
    Severity.WARNING,
    "Most pages name a host that is not audited as canonical, such as a staging server.",
    Basis.EXAMPLE_PAGES,
)
def canonical_foreign_host(facts: Facts) -> Iterator[Hit]:
    pages = Counter(site_of(page.url) for page in facts.site.pages)
    naming: dict[tuple[str, str], list[Visit]] = defaultdict(list)
    for page, canonical in facts.canonicals.items():
        if canonical.url not in facts.site.scope:
            naming[site_of(page.url), split(canonical.url).authority].append(page)
    for (site, host), named_by in sorted(naming.items()):
        if 2 * len(named_by) > pages[site]:
            origin = f"{split(named_by[0].url).scheme}://{site}/"
            examples = [page.url for page in named_by[:_EXAMPLES]]
            yield Hit({"site": origin, "host": host, "pages": len(named_by), "of": pages[site], "examples": examples})
