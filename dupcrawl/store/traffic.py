"""Search Console's figures for an audit. They are kept among its notes, so that the file is needed only once."""

from dupcrawl.model import Note, Topic, Traffic
from dupcrawl.options.input_files.traffic_exports import WARNING_OPENING, TrafficExport
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import batched

_ENTRIES_PER_NOTE = 1_000
_OUT_OF_SCOPE = f"{WARNING_OPENING} has no URL of the audited site, so no page has clicks; it is about"


def load_traffic(store: CrawlData, options: Options) -> dict[str, Traffic] | None:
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
        notes += [Note(Topic.WARNING, warning) for warning in export.warnings]
    store.replace_notes([*store.notes(Topic.TRAFFIC), *_warnings(store, WARNING_OPENING)], notes)


def note_traffic_scope(store: CrawlData, options: Options) -> None:
    """Warn of figures that are another site's. That is known only when the start URLs' redirects are."""
    urls = load_traffic(store, options)
    if not urls:
        return
    scope = store.scope(options.subdomains)
    is_foreign = not any(url in scope for url in urls)
    notes = [Note(Topic.WARNING, f"{_OUT_OF_SCOPE} pages like {min(urls)}.")] if is_foreign else []
    store.replace_notes(_warnings(store, _OUT_OF_SCOPE), notes)


def _warnings(store: CrawlData, opening: str) -> list[Note]:
    return [note for note in store.notes(Topic.WARNING) if note.subject.startswith(opening)]
