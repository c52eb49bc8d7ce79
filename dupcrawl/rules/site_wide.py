"""Findings about a whole site."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.probes import are_joined
from dupcrawl.model import Severity, Visit
from dupcrawl.rules import canonical_targets
from dupcrawl.rules.rule import Basis, Hit, rule
from dupcrawl.urls import site_of, split

_EXAMPLES = 3
_FEWEST_COLLAPSED = 10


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
            yield Hit(evidence, any(all(map(facts.site.may_be_indexed, pair)) for pair in pairs))


@rule(
    Severity.CRITICAL,
    "Most pages name one page with another text as canonical, and so ask to leave the index.",
    Basis.EXAMPLE_PAGES,
)
def canonical_collapse(facts: Facts) -> Iterator[Hit]:
    site, mismatch_rule = facts.site, canonical_targets.canonical_mismatch
    indexable = [page for page in site.pages if site.may_be_indexed(page)]
    pages = Counter(site_of(page.url) for page in indexable)
    naming: dict[tuple[str, str], list[Visit]] = defaultdict(list)
    for page in indexable:
        mismatch = page in facts.canonicals and mismatch_rule.check(facts.canonicals[page], facts)
        if mismatch and mismatch.actionable and not facts.accepted.reason(page.url, mismatch_rule.code):
            naming[site_of(page.url), site.named_url(page) or ""].append(page)
    for (name, target), named_by in sorted(naming.items()):
        if len(named_by) >= _FEWEST_COLLAPSED and 2 * len(named_by) > pages[name]:
            yield _on_most_pages(named_by, pages[name], target=target)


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
            yield _on_most_pages(named_by, pages[site], host=host)


def _on_most_pages(pages: list[Visit], total: int, **named: str) -> Hit:
    root = f"{split(pages[0].url).scheme}://{site_of(pages[0].url)}/"
    examples = [page.url for page in pages[:_EXAMPLES]]
    return Hit({"site": root, **named, "pages": len(pages), "of": total, "examples": examples})
