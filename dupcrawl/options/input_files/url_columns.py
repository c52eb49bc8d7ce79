"""Choose the column of a URL list: the one that the user names, or that a link export's links lead to."""

import re
from typing import NamedTuple

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.archives import column_number
from dupcrawl.options.input_files.headings import HEADING_ROWS, UrlTest, count_urls_by_column, heading_row, words_of
from dupcrawl.options.input_files.separators import URL_HEADING
from dupcrawl.options.input_files.tables import Table
from dupcrawl.urls import resolve, site_of

# As Screaming Frog, Ahrefs, Semrush, Majestic and Search Console head them, and the same words in a few languages.
_SOURCE_WORDS = {"source", "from", "referring", "referrer", "referer", "linking"}
_SOURCE_WORDS |= {"quelle", "quell", "origen", "origine", "origem", "fuente", "источник"}
_TARGET_WORDS = {"target", "destination", "to", "linked"}
_TARGET_WORDS |= {"ziel", "zielseite", "cible", "destino", "destinazione", "назначение"}
# Any other word makes another column of it, like "Redirect target".
_PLAIN_WORDS = {"url", "urls", "uri", "page", "pages", "link", "links", "address", "de", "di"}
_OLD_AHREFS_TARGET = {"link", "url"}


class UrlColumn(NamedTuple):
    at: int
    heading: str
    urls: int

    def __str__(self) -> str:
        return f"column {self.at + 1} ({self.heading!r})" if self.heading else f"column {self.at + 1}"

    @property
    def is_source(self) -> bool:
        return bool(words_of(self.heading) & _SOURCE_WORDS)

    @property
    def is_target(self) -> bool:
        words = words_of(self.heading)
        telling = words - _PLAIN_WORDS
        return words == _OLD_AHREFS_TARGET or (bool(telling) and telling <= _TARGET_WORDS)

    @property
    def is_headed_as_urls(self) -> bool:
        return URL_HEADING.fullmatch(self.heading) is not None


class Choice(NamedTuple):
    column: int
    warnings: list[str]


def named_column(table: Table, name: str) -> int | None:
    """The column with this heading, or else with this number or letter."""
    wanted = name.casefold().split()
    for row in table.rows[:HEADING_ROWS]:
        for at, cell in enumerate(row.cells):
            if cell.casefold().split() == wanted:
                return at
    if re.fullmatch("[1-9][0-9]{0,4}", name):
        return int(name) - 1
    if re.fullmatch("[A-Za-z]{1,2}", name):
        return column_number(name) - 1
    return None


def url_columns(table: Table, looks_like_url: UrlTest) -> list[UrlColumn]:
    headings = heading_row(table.rows, looks_like_url)
    counts = count_urls_by_column([row for row in table.rows if row.line > headings.line], looks_like_url)
    return [UrlColumn(at, headings.cell(at), count) for at, count in sorted(counts.items())]


def choose_column(table: Table, looks_like_url: UrlTest) -> Choice:
    """A link export's targets; in any other table the column headed as URLs, then the fullest, then the first."""
    columns = url_columns(table, looks_like_url)
    targets = [column for column in columns if column.is_target]
    if targets and any(column.is_source for column in columns):
        if len(targets) > 1:
            raise _ambiguous(table, targets[0], targets[1])
        return Choice(targets[0].at, [])

    chosen = max(columns, key=lambda column: (column.is_headed_as_urls, column.is_target, column.urls))
    if targets or not chosen.is_headed_as_urls:
        _refuse_linking_pages(table, chosen, columns)
    if len(columns) == 1:
        return Choice(chosen.at, [])
    warning = f"The URL list has URLs in {len(columns)} columns; only {chosen} was read, and url_column names another."
    return Choice(chosen.at, [warning])


def _refuse_linking_pages(table: Table, chosen: UrlColumn, columns: list[UrlColumn]) -> None:
    """Refuse a column that seems to hold other people's pages, which link to the site."""
    if _count_sites(table, chosen) <= 1:
        return
    for other in columns:
        if other.urls >= chosen.urls and _count_sites(table, other) == 1:
            raise _ambiguous(table, chosen, other)
    if chosen.is_source:
        raise ArgumentError(
            f"{table.name} names the pages of several sites that links come from, and not where the links lead: "
            f"export the target pages, or set url_column={chosen.at + 1} to audit the linking ones."
        )


def _count_sites(table: Table, column: UrlColumn) -> int:
    urls = (resolve(row.cell(column.at)) for row in table.rows)
    return len({site_of(url) for url in urls if url})


def _ambiguous(table: Table, one: UrlColumn, other: UrlColumn) -> ArgumentError:
    return ArgumentError(f"Both {one} and {other} of {table.name} may be the URLs to audit: name one with url_column.")
