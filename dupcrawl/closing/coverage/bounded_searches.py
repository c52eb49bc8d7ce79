"""Warnings for the samples, checks and searches that a limit cut short."""

from collections.abc import Iterator

from dupcrawl.analysis.duplicates.clusters import ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.content.learning.sampling import Learned
from dupcrawl.shortening import some_urls

_SEARCHED_FOR = {ClusterKind.SAME_BODY: "pages with the same body", ClusterKind.REWRITTEN: "rewritten copies"}


def warnings_on_searches(facts: Facts, learned: Learned) -> Iterator[str]:
    if learned.ran_out_of_budget:
        yield "The sample for learning templates was full, so some layouts may have kept theirs."
    if unverified := {canonical.url for canonical in facts.canonicals.values() if canonical.is_unverified}:
        yield f"Canonical targets that were not fetched are unverified and taken as sound: {some_urls(unverified)}."
    if unchecked := [page.url for page, text in facts.site.text_numbers.items() if facts.similarity.unchecked[text]]:
        yield (
            "Too many pairs lie close to the threshold, so the search for near duplicates was bounded and may have "
            f"missed partners of these pages, whose rows have near_search_bounded set: {some_urls(unchecked)}."
        )
    for kind, texts in facts.unchecked.items():
        urls = [page.url for text in texts for page in facts.site.holders[text]]
        if urls:
            yield f"The search for {_SEARCHED_FOR[kind]} was bounded, and may have missed copies of: {some_urls(urls)}."
    if much_linked := facts.links.partly_traced_urls():
        yield (
            f"Over {facts.links.most_sources:,} pages link to each of these URLs, probably from a template, "
            f"and fixes.csv names no more than that many of them: {some_urls(much_linked)}."
        )
