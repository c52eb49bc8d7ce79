"""Warnings for the searches for groups that a limit cut short."""

from collections.abc import Iterator

from dupcrawl.analysis.clusters import ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.report.shortening import first_few

_SEARCHED_FOR = {ClusterKind.SAME_BODY: "pages with the same body", ClusterKind.REWRITTEN: "rewritten copies"}


def warnings_on_groups(facts: Facts) -> Iterator[str]:
    for kind, texts in facts.unchecked.items():
        urls = sorted(page.url for text in texts for page in facts.site.holders[text])
        if urls:
            yield f"The search for {_SEARCHED_FOR[kind]} was bounded, and may have missed copies of: {first_few(urls)}."
