"""A server with 100 ms latency: how busy the default settings keep it, and one worker against three."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.measuring import bytes_stored, scratch
from benchmarks.slow_site import LATENCY, PAGES, slow_site
from dupcrawl.settings import CONCURRENT_REQUESTS_PER_DOMAIN
from tests.support.audits import crawl
from tests.support.programs import postgres_cluster


def run(db: str, workers: int) -> float:
    with slow_site() as site, scratch() as folder:
        started = time.monotonic()
        with ThreadPoolExecutor(workers) as pool:
            list(pool.map(lambda n: crawl(folder / str(n), start=site.origin, db=db, audit="bench"), range(workers)))
        wall = time.monotonic() - started
    busy = site.requests_at_once()
    stored = bytes_stored(db) / PAGES
    allowed = workers * CONCURRENT_REQUESTS_PER_DOMAIN
    print(f"{workers:7}{wall:8.1f}{busy / LATENCY:9.1f}{busy:11.2f} of {allowed:2}{stored:12.0f}", flush=True)
    return wall


if __name__ == "__main__":
    print(f"\n{PAGES} pages at {LATENCY * 1000:.0f} ms, default settings, PostgreSQL")
    print(f"{'workers':7}{'wall s':>8}{'pages/s':>9}{'requests at once':>17}{'bytes/page':>12}")
    with postgres_cluster() as cluster:
        one, three = (run(cluster.new_database(), workers) for workers in (1, 3))
    print(f"three workers are {one / three:.2f} times as fast")
