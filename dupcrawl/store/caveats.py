"""The warnings and gaps that a crawl noted, as records. Version 1.1 stored only sentences, which are read here."""

import re
from collections import defaultdict
from collections.abc import Callable

from dupcrawl.model import Caveat, Note, Topic
from dupcrawl.store.crawl_data import CrawlData

FOREIGN_TRAFFIC = "The traffic file has no URL of the audited site, so no page has clicks; it is about"
# How the warnings began that version 1.1 stored under the one topic.
_OLD_OPENINGS = {
    Topic.SITEMAP_WARNING: ("A sitemap ", "Sitemaps or feeds "),
    Topic.TRAFFIC_WARNING: ("The traffic file ",),
}
_OLD_RESUME = re.compile(r"(?<=[ (])resume=1(?= )")


def stops(store: CrawlData) -> list[Caveat]:
    return [
        Caveat.resumable(before, after) if after else of_old_sentence(before, is_gap=True)
        for _, before, after in store.notes(Topic.STOP)
    ]


def noted_gaps(store: CrawlData) -> list[Caveat]:
    return _grouped(store.notes(Topic.GAP), Caveat.gap)


def noted_warnings(store: CrawlData) -> list[Caveat]:
    """All but those on the traffic file, which say nothing of the crawl."""
    notes = {*store.notes(Topic.WARNING), *store.notes(Topic.SITEMAP_WARNING)}
    return _grouped(list(notes.difference(notes_on(store, Topic.TRAFFIC_WARNING))), Caveat.warning)


def traffic_warnings(store: CrawlData) -> list[Caveat]:
    # Version 1.1 also stored the one that is now worked out whenever the audit is closed.
    notes = [note for note in notes_on(store, Topic.TRAFFIC_WARNING) if not note.subject.startswith(FOREIGN_TRAFFIC)]
    return _grouped(notes, Caveat.warning)


def noted_sitemaps(store: CrawlData) -> set[str]:
    return {note.detail for note in notes_on(store, Topic.SITEMAP_WARNING)}


def notes_on(store: CrawlData, topic: Topic) -> list[Note]:
    """The warnings on sitemaps, or on the traffic file, whichever version stored them."""
    old = [note for note in store.notes(Topic.WARNING) if note.subject.startswith(_OLD_OPENINGS[topic])]
    return [*store.notes(topic), *old]


def of_old_sentence(sentence: str, is_gap: bool) -> Caveat:
    before, *after = _OLD_RESUME.split(sentence, maxsplit=1)
    caveat = Caveat.resumable(before, after[0]) if after else Caveat.warning(sentence)
    return caveat._replace(is_gap=is_gap)


def _grouped(notes: list[Note], make: Callable[[str], Caveat]) -> list[Caveat]:
    """One for each sentence, with the URLs that it was said of."""
    urls: dict[str, set[str]] = defaultdict(set)
    for _, sentence, url in notes:
        urls[sentence].update([url] if url else [])
    return [make(sentence).about(urls[sentence]) for sentence in sorted(urls)]
