"""dupcrawl's whole audit against advertools, a plain Scrapy spider, and a spider that only fetches known URLs."""

import argparse
import json
import sys
from urllib.parse import urldefrag

from benchmarks.manual_sites import MANUALS, served_manual
from benchmarks.measuring import SETTING_FLAGS, SETTINGS, measure, middle, scratch
from tests.support.audits import Audit, crawl_command

PEERS = ("advertools", "plain", "floor")


def compare(name: str, start: str, runs: int) -> None:
    costs, reached = {crawler: [] for crawler in ("dupcrawl", *PEERS)}, {}
    for _ in range(runs):
        with scratch() as folder:
            costs["dupcrawl"].append(measure(crawl_command(folder / "out", SETTING_FLAGS, start=start)))
            audit = Audit(folder / "out")
            urls = [url for url, row in audit.rows.items() if row["outcome"] == "page"]
            reached["dupcrawl"], seconds = len(urls), audit.summary["seconds"]
            (folder / "urls.txt").write_text("\n".join(urls))
            for peer in PEERS:
                source, output = folder / "urls.txt" if peer == "floor" else start, folder / f"{peer}.jl"
                words = ["-m", "benchmarks.crawlers", peer, str(source), str(output), json.dumps(SETTINGS)]
                # Away from scrapy.cfg, whose settings the peers would take up.
                costs[peer].append(measure([sys.executable, *words], folder))
                with output.open() as lines:
                    reached[peer] = len({urldefrag(json.loads(line)["url"]).url for line in lines} & set(urls))
    print(f"\n{name}, median of {runs}\n{'':12}{'wall s':>8}{'CPU s':>8}{'MB':>7}{'pages':>7}{'time / dupcrawl':>17}")
    own = middle(costs["dupcrawl"]).wall
    for crawler, (wall, cpu, megabytes) in ((crawler, middle(measured)) for crawler, measured in costs.items()):
        print(f"{crawler:12}{wall:8.2f}{cpu:8.2f}{megabytes:7.0f}{reached[crawler]:7}{wall / own:17.2f}", flush=True)
    print(f"dupcrawl's last run: {seconds['crawl']} s crawling, {seconds['analysis']} s closing")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", nargs="+", choices=MANUALS, default=["postgresql", "python"])
    parser.add_argument("--runs", type=int, default=3)
    parsed = parser.parse_args()
    for manual in parsed.sites:
        with served_manual(manual) as start_url:
            compare(manual, start_url, parsed.runs)
