"""Findings about a whole site."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.structure.probes import are_joined
from dupcrawl.model import Severity, Visit
from dupcrawl.rules import canonical_targets
from dupcrawl.rules.rule import Advice, Basis, Hit, rule
from dupcrawl.urls import site_of, split

_EXAMPLES = 3
_FEWEST_COLLAPSED = 10


@rule(
    Severity.CRITICAL,
    Basis.MIRRORED_PAIRS,
    name="Mirrored site",
    message="The site also answers under its other scheme or www. form, with nothing to join the two.",
    advice=Advice(
        title="The site answers at more than one address",
        why="Every page may exist twice, and search engines choose which of the two to show.",
        action="Choose one of them, https if there is a choice. Redirect every URL of the other permanently to the "
        "same path there, with one rule on the server.",
    ),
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
    Basis.EXAMPLE_PAGES,
    name="Canonicals all name one page",
    message="Most pages name one page with another text as canonical, and so ask to leave the index.",
    advice=Advice(
        title="Most pages name one page as canonical",
        why="They ask search engines to show that page instead, so the site can drop out of search.",
        action="In the template, have each page name its own URL.",
    ),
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
    Basis.EXAMPLE_PAGES,
    name="Canonicals name another host",
    message="Most pages name a host that is not audited as canonical, such as a staging server.",
    advice=Advice(
        title="Most pages name another host as canonical",
        why="They ask search engines to show that host instead, so this site can drop out of search.",
        action="Correct the site's base URL, unless the whole site is meant to give way to that host.",
    ),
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
