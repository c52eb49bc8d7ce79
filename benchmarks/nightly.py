"""A second night against a full crawl: the Python docs from nginx, with five pages changed."""

import argparse
import os
import shutil
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.measuring import SETTING_FLAGS, measure, scratch
from tests.support.programs import public_folder
from tests.support.sites import prose
from tests.support.web_servers import nginx

CHANGED = ("library/os.html", "library/json.html", "tutorial/classes.html", "howto/logging.html", "faq/general.html")
_A_WEEK = 7 * 24 * 3600
_BODY_BYTES_FIELD = 9  # in nginx's combined log
_HEADER_BYTES = 250  # which that log leaves out; about those of a page, and more than a 304's


class Night(NamedTuple):
    requests: int
    bytes: int
    cpu: float
    rows: bytes


def write_sitemap(root: Path, origin: str) -> None:
    entries = []
    for page in sorted(root.rglob("*.html")):
        lastmod = datetime.fromtimestamp(page.stat().st_mtime, UTC).isoformat(timespec="seconds")
        entries.append(f"<url><loc>{origin}/{page.relative_to(root)}</loc><lastmod>{lastmod}</lastmod></url>")
    urlset = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(entries)}</urlset>'
    (root / "sitemap.xml").write_text(urlset)


def change(page: Path) -> None:
    page.write_text(page.read_text("utf-8").replace("</h1>", f"</h1><p>{prose(page.name)}</p>", 1), "utf-8")


def audit(origin: str, log: Path, out: Path, *flags: str) -> Night:
    log.write_text("")
    command = [sys.executable, "-m", "scrapy", "crawl", "site", "-a", f"start={origin}/", "-a", f"out={out}"]
    cost = measure([*command, *SETTING_FLAGS, *(word for flag in flags for word in ("-a", flag))])
    lines = log.read_text().splitlines()
    sent = sum(int(line.split()[_BODY_BYTES_FIELD]) + _HEADER_BYTES for line in lines)
    return Night(len(lines), sent, cost.cpu, (out / "pages.jsonl").read_bytes())


def run(docs: Path, repeats: int) -> None:
    with public_folder() as folder, scratch() as audits:
        root, log, rules = folder / "site", folder / "access.log", folder / "rules.conf"
        shutil.copytree(docs, root, symlinks=True)
        for page in root.rglob("*.html"):
            os.utime(page, (time.time() - _A_WEEK,) * 2)
        rules.write_text(f"access_log {log};")
        with nginx(root, rules) as server:
            write_sitemap(root, server.origin)
            audit(server.origin, log, audits / "first")
            for name in CHANGED:
                change(root / name)
            write_sitemap(root, server.origin)
            since = f"since={audits / 'first'}"
            ways = {"full crawl": (), "since": (since,), "since, trust_sitemap": (since, "trust_sitemap=1")}
            nights: dict[str, list[Night]] = {way: [] for way in ways}
            for repeat in range(repeats):
                for way, flags in ways.items():
                    nights[way].append(audit(server.origin, log, audits / f"{way} {repeat}", *flags))
    report(nights)


def report(nights: dict[str, list[Night]]) -> None:
    def middle(way: str, figure: str) -> float:
        return float(median(getattr(night, figure) for night in nights[way]))

    print(f"{'':22}{'requests':>17}{'MB':>17}{'CPU s':>17}  same rows")
    for way in nights:
        cells = []
        for figure, unit in (("requests", 1), ("bytes", 1e6), ("cpu", 1)):
            value = middle(way, figure)
            cells.append(f"{value / unit:9.1f} {value / middle('full crawl', figure):7.1%}")
        has_same_rows = all(night.rows == nights["full crawl"][0].rows for night in nights[way])
        print(f"{way:22}{''.join(cells)}  {has_same_rows}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path, nargs="?", default=Path("/usr/share/doc/python3.11/html"))
    parser.add_argument("--repeats", type=int, default=3)
    parsed = parser.parse_args()
    run(parsed.docs, parsed.repeats)
