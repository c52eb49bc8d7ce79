"""Runs the product as a user does, and reads what it wrote."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tests.support.forking import run_forked, start_forked
from tests.support.sites import article, links, page, serving

ROOT = Path(__file__).parents[2]
SECONDS = 150
FAST = ["-s", "AUTOTHROTTLE_ENABLED=0", "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=8"]


def environment(**more):
    inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    return inherited | {"PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"} | more


def dupcrawl(*words, cwd=ROOT, env=None):
    """`dupcrawl WORDS...`, finished."""
    command = [sys.executable, "-m", "dupcrawl", *map(str, words)]
    if not env:  # Python reads some variables only as it starts
        return run_forked(command, cwd, environment(), SECONDS)
    return subprocess.run(command, cwd=cwd, env=environment(**env), capture_output=True, text=True, timeout=SECONDS)


def crawl_command(out, flags=(), **arguments):
    pairs = [
        word
        for name, value in {"out": out, **arguments}.items()
        if value is not None
        for word in ("-a", f"{name}={value}")
    ]
    return [sys.executable, "-m", "scrapy", "crawl", "site", *pairs, *map(str, flags)]


def start_crawl(out, flags=(), **arguments):
    """`scrapy crawl site`, still running."""
    return start_forked(crawl_command(out, flags, **arguments), ROOT, environment(), SECONDS)


def finish(process, out, origin=""):
    try:
        printed = process.communicate(timeout=SECONDS)[0]
    finally:
        process.kill()
    assert "Traceback" not in printed, printed[:3000]
    return Audit(Path(out), origin, process.returncode, printed)


def crawl(out, flags=(), origin="", expect=0, **arguments):
    """`scrapy crawl site`, finished with the expected exit status."""
    done = run_forked(crawl_command(out, flags, **arguments), ROOT, environment(), SECONDS, merges_output=True)
    assert "Traceback" not in done.stdout, done.stdout[:3000]
    assert done.returncode == expect, done.stdout[-3000:]
    return Audit(Path(out), origin, done.returncode, done.stdout)


def with_home(site, unlinked=()):
    """The site with a home page that links to its paths, unless it has one."""
    linked = [path for path in site if path not in (*unlinked, "*", "/robots.txt", "/sitemap.xml")]
    return {"/": page(article("home"), around=links(*linked)), **site}


@contextmanager
def audited(site, out, unlinked=(), flags=(), expect=0, **arguments):
    """Serves the site and audits it. Gives the audit, with the server still up as its `server`."""
    with (
        serving({"*": page(article("elsewhere"))}) as other,
        serving(with_home(site, unlinked), other.origin) as server,
    ):
        arguments = {
            name: value and server.fill(str(value)) for name, value in {"start": "{{origin}}/", **arguments}.items()
        }
        audit = crawl(out, flags, server.origin, expect, **arguments)
        audit.server, audit.other = server, other
        yield audit


def audit_of(site, out, **how):
    with audited(site, out, **how) as audit:
        return audit


@dataclass
class Audit:
    """An output folder. URLs on `origin` are read as paths."""

    out: Path
    origin: str = ""
    exit: int = 0
    printed: str = ""

    def text(self, name):
        text = (self.out / name).read_text("utf-8")
        return text.replace(self.origin, "") if self.origin else text

    def lines(self, name):
        return [json.loads(line) for line in self.text(name).split("\n")[:-1]]

    @cached_property
    def rows(self):
        return {row["page_url"]: row for row in self.lines("pages.jsonl")}

    @cached_property
    def clusters(self):
        return self.lines("clusters.jsonl")

    @cached_property
    def summary(self):
        return json.loads(self.text("summary.json"))

    @property
    def last_line(self):
        return self.printed.strip().splitlines()[-1]

    def groups(self, kind):
        return sorted(cluster["urls"] for cluster in self.clusters if cluster["kind"] == kind)

    def cluster(self, path, kind="exact"):
        return next(cluster for cluster in self.clusters if cluster["kind"] == kind and path in cluster["urls"])

    def codes(self, path):
        """Actionable findings as `code`, handled ones as `(code)`."""
        return {f["code"] if f["actionable"] else f"({f['code']})" for f in self.rows[path]["findings"]}

    def evidence(self, path, code):
        return next(finding["evidence"] for finding in self.rows[path]["findings"] if finding["code"] == code)

    def warns(self, words):
        return any(words in warning for warning in self.summary["warnings"])
