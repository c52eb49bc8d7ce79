"""Files that users bring, as editors, spreadsheets and other crawlers save them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from w3lib.encoding import read_bom

from dupcrawl.errors import ArgumentError
from dupcrawl.urls import resolve

_SEPARATORS = "\t;,|"
_SCHEME = re.compile(r"https?://", re.IGNORECASE)
_BARE_URL = re.compile(r"(?:(?:[\w-]+\.)+[^\W\d_]{2,}|localhost|[0-9]+(?:\.[0-9]+){3})(?::[0-9]+)?(?:[/?]\S*)?")
_URL_HEADING = re.compile(r"(?:top |page |landing )?(?:urls?|address|pages?|loc)", re.IGNORECASE)
_PATH_CELL = re.compile(r"(?:^|[\t;,|])/\S")
_ESCAPED_CELL = re.compile(r'="(.*)"|\'(.*?)\'?|<(.*)>|=HYPERLINK\("([^"]*)".*', re.IGNORECASE)
# Not "#N/A,…" or "#1;…", which are rows.
_COMMENT = re.compile(r"sep=|```|#(?![\w/!?#]*[,;\t|])")
_ACCEPTANCE_HEADINGS = ("pattern|url|address|page", "code|finding|rule", "reason|why|note|comment")
_PADDING = " \t\xa0\u200b\u202f\ufeff\x1a"


class UrlList(NamedTuple):
    urls: list[str]
    warnings: list[str]


class Acceptance(NamedTuple):
    """A finding that the user knows of and wants left alone."""

    pattern: str
    code: str
    reason: str


class _Table(NamedTuple):
    rows: list[tuple[int, list[str]]]  # those that hold something, with their line numbers
    separator: str | None
    is_unicode: bool


def read_url_list(path: str) -> UrlList:
    """The URLs in the column that holds most of them."""
    rows, separator, is_unicode = _read_table(path)
    for looks_like_url in (_SCHEME.match, _BARE_URL.fullmatch):
        counts = Counter(at for _, cells in rows for at, cell in enumerate(cells) if looks_like_url(cell))
        if counts:
            break
    else:
        raise ArgumentError(f"{path} holds no URL: each must be whole, like https://example.org/page.")
    _require_even_rows(path, rows, separator)
    is_cut_by_guess = separator in (",", ";", "|") and len(rows[0][1]) > 1 and looks_like_url(rows[0][1][0])
    if len(rows) == 1:
        rows, counts = [(rows[0][0], [cell]) for cell in rows[0][1] if looks_like_url(cell)], Counter({0: 1})
    headed = [at for _, cells in rows[:10] for at, cell in enumerate(cells) if _URL_HEADING.fullmatch(cell)]
    column = min(counts, key=lambda at: (at not in headed, -counts[at], at))
    urls: dict[str, None] = {}
    unread: list[int] = []
    for line, cells in rows:
        cell = cells[column] if column < len(cells) else ""
        found = [_url_in(part) for part in re.split(r"\s+(?=https?://)", cell)]
        urls.update(dict.fromkeys(filter(None, found)))
        # Rows before the first URL are titles and headings.
        if not all(found) and (urls or any(map(_SCHEME.match, cells))):
            unread.append(line)
    if not urls:
        raise ArgumentError(f"{path} holds no valid URL.")
    warnings = []
    if unread:
        lines = ", ".join(map(str, unread[:10]))
        warnings.append(f"{len(unread)} rows of the URL list hold no valid URL and were skipped (lines {lines}).")
    if len(counts) > 1:
        warnings.append(f"The URL list has URLs in {len(counts)} columns; only column {column + 1} was read.")
    if is_cut_by_guess:
        warnings.append(f"The URL list has no heading row, and {separator!r} was taken to end each URL.")
    if not is_unicode and any("%" in url for url in urls):
        warnings.append("The URL list is not in UTF-8 and was read as Windows-1252; check URLs with accents.")
    if not all(unicodedata.is_normalized("NFC", unquote(url)) for url in urls):
        warnings.append("URLs in the list have accents as separate characters (NFD), and were requested that way.")
    return UrlList(list(urls), warnings)


def _require_even_rows(path: str, rows: list[tuple[int, list[str]]], separator: str | None) -> None:
    """A separator inside a URL without quotation marks would cut the URL short."""
    widths = Counter(len(cells) for _, cells in rows)
    first = next((at for at, (_, cells) in enumerate(rows) if any(map(_SCHEME.match, cells))), 0)
    width = max(len(cells) for _, cells in rows[:first]) if first else max(widths, key=lambda n: (widths[n], -n))
    for line, cells in rows if separator in (",", ";") and width > 1 else ():
        following = [after for cell, after in pairwise(cells) if _SCHEME.match(cell)]
        if any(cells[width:]) and any(after and " " not in after and "://" not in after for after in following):
            raise ArgumentError(
                f"Line {line} of {path} has more columns than the others: if its URL holds {separator!r}, "
                "put the URL in quotation marks."
            )


def read_acceptances(path: str) -> tuple[Acceptance, ...]:
    accepted: list[Acceptance] = []
    columns: list[int] = []
    for line, row in _read_table(path).rows:
        cells = [row[at] if at < len(row) else "" for at in columns] or list(filter(None, row))
        is_entry = cells[0].startswith(("/", "*")) or _SCHEME.match(cells[0])
        if not (is_entry or accepted or columns):
            if any(cell.startswith("/") or _SCHEME.match(cell) for cell in row):
                raise ArgumentError(f"Line {line} of {path} should begin with its URL pattern.")
            columns = _acceptance_columns(row)
            continue
        if not is_entry or len(cells) < 3 or not all(cells[:3]):
            raise ArgumentError(f"Line {line} of {path} should hold a URL pattern, a finding's code and a reason.")
        accepted.append(Acceptance(cells[0], cells[1].lower(), ", ".join(filter(None, cells[2:]))))
    if not accepted:
        raise ArgumentError(f"{path} holds no row like: /print/*,exact_duplicate,print views are intended.")
    return tuple(accepted)


def _acceptance_columns(row: list[str]) -> list[int]:
    """Where a heading row has the pattern, the code and the reason; nothing if it is only a title."""
    found = [[at for at, cell in enumerate(row) if re.search(words, cell, re.I)] for words in _ACCEPTANCE_HEADINGS]
    columns = [places[0] for places in found if places]
    return columns if len(set(columns)) == len(_ACCEPTANCE_HEADINGS) else []


def _url_in(cell: str) -> str | None:
    if _SCHEME.match(cell):
        return resolve(cell)
    return resolve(f"https://{cell}") if _BARE_URL.fullmatch(cell) else None


def _read_table(path: str) -> _Table:
    text, is_unicode = _read_text(path)
    lines = ["" if _COMMENT.match(line) else line for line in re.split(r"\r\n?|\n", text)]
    separator = _separator([line for line in lines if line.strip()])
    try:
        rows = [(line, list(map(_clean, cells))) for line, cells in _split(lines, separator)]
    except csv.Error as error:
        raise ArgumentError(f"{path} cannot be read as a table: {error}.") from error
    return _Table([(line, cells) for line, cells in rows if any(cells)], separator, is_unicode)


def _split(lines: list[str], separator: str | None) -> Iterator[tuple[int, list[str]]]:
    if separator == " ":
        yield from enumerate((line.split() for line in lines), 1)
        return
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=separator or "\x1f", skipinitialspace=True)
    for cells in reader:
        if any("\n" in cell and len(_SCHEME.findall(cell)) > 1 and _SCHEME.match(cell) for cell in cells):
            raise csv.Error(f"a quotation mark before line {reader.line_num} is never closed")
        yield reader.line_num, cells


def _separator(lines: list[str]) -> str | None:
    """The character that parts columns, or None for one column, whose URLs may well hold commas."""
    lines = [re.sub(r'"[^"]*"', '"http://"' if "://" in line else '""', line) for line in lines[:500]]
    data = [line for line in lines if _SCHEME.search(line) or _PATH_CELL.search(line)] or lines
    headings = lines[: lines.index(data[0])] if data else []

    def evidence(char: str) -> tuple[int, int]:
        outside_url = re.compile(rf'^[^:]*{re.escape(char)}|{re.escape(char)}(?:[ "]|https?://|$)|"{re.escape(char)}')
        in_rows = sum(char in line for line in data)
        if char == "\t" or (in_rows * 2 > len(data) and any(char in line for line in headings[-1:])):
            return 3 * bool(in_rows), in_rows
        if sum(bool(outside_url.search(line)) for line in data) * 2 > len(data):
            return 2, in_rows
        # What follows must not read as the rest of a URL, as in /hammer,12.html or ;jsessionid=1.
        tails = [line.partition(char)[2] for line in data]
        has_cells = any(" " in tail.strip() or not re.search(r"[=?]|\.[a-z]{3,4}$|/$", tail) for tail in tails)
        is_one_column = bool(headings) and bool(_URL_HEADING.fullmatch(headings[-1].strip()))
        return in_rows == len(data) and has_cells and not is_one_column and (len(data) > 1 or " " in data[0]), in_rows

    if not data:
        return None
    best = max(_SEPARATORS, key=evidence)
    if evidence(best)[0]:
        return best
    return " " if all(" " in line.strip() for line in data) and any(map(_SCHEME.search, data)) else None


def _clean(cell: str) -> str:
    cell = cell.strip(_PADDING)
    wrapped = _ESCAPED_CELL.fullmatch(cell)
    return wrapped[wrapped.lastindex or 0] if wrapped else cell


def _read_text(path: str) -> tuple[str, bool]:
    """The text, and whether its encoding is certain."""
    try:
        data = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise ArgumentError(f"Cannot read {path}: {error.strerror}.") from error
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise ArgumentError(f"{path} is a workbook or an archive: save it as CSV or plain text.")
    encoding, bom = read_bom(data)
    is_unicode = True
    if encoding and bom:
        text = data[len(bom) :].decode(encoding, "replace")
    elif data[:200].count(0) * 4 > len(data[:200]):
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text, is_unicode = data.decode("cp1252", "replace"), False
    if text.lstrip().startswith(("<?xml", "<urlset", "[{", '{"', '["')):
        raise ArgumentError(f"{path} is XML or JSON, not a list: give a sitemap's URL as start, or one URL a line.")
    return text.replace("\0", ""), is_unicode
