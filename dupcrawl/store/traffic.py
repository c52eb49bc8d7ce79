"""Search Console's figures for an audit. They are kept among its notes, so that the file is needed only once."""

from dupcrawl.model import Note, Topic, Traffic
from dupcrawl.options.input_files.traffic_exports import TrafficExport
from dupcrawl.store.caveats import notes_on
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import batched

_ENTRIES_PER_NOTE = 1_000


def load_traffic(store: CrawlData) -> dict[str, Traffic] | None:
    """The stored figures by URL; None for an audit without traffic."""
    notes = store.notes(Topic.TRAFFIC)
    if not notes:
        return None
    return {url: Traffic(clicks, impressions) for note in notes for url, clicks, impressions in note.detail}


def traffic_source(store: CrawlData) -> str | None:
    """The file that the stored figures came from."""
    return next((note.subject for note in store.notes(Topic.TRAFFIC)), None)


def replace_traffic(store: CrawlData, export: TrafficExport | None) -> None:
    """Store an export's figures and warnings in place of any earlier ones."""
    notes = []
    if export:
        entries = [[url, *figures] for url, figures in export.figures.items()]
        notes += [Note(Topic.TRAFFIC, export.path, part) for part in batched(entries, _ENTRIES_PER_NOTE)]
        notes += [Note(Topic.TRAFFIC_WARNING, warning) for warning in export.warnings]
    store.replace_notes([*store.notes(Topic.TRAFFIC), *notes_on(store, Topic.TRAFFIC_WARNING)], notes)
