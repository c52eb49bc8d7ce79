"""Warnings for the searches that a limit cut short."""

from collections.abc import Iterator

from dupcrawl.analysis.duplicates.clusters import ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.closing.coverage.unread_site import some_urls

_SEARCHED_FOR = {ClusterKind.SAME_BODY: "pages with the same body", ClusterKind.REWRITTEN: "rewritten copies"}


def warnings_on_searches(facts: Facts) -> Iterator[str]:
    for kind, texts in facts.unchecked.items():
        urls = [page.url for text in texts for page in facts.site.holders[text]]
        if urls:
            yield f"The search for {_SEARCHED_FOR[kind]} was bounded, and may have missed copies of: {some_urls(urls)}."
    if much_linked := facts.links.partly_traced_urls():
        yield (
            f"Over {facts.links.most_sources:,} pages link to each of these URLs, probably from a template, "
            f"and fixes.csv names no more than that many of them: {some_urls(much_linked)}."
        )
