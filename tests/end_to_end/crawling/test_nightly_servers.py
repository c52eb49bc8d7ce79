"""Second nights against nginx and Apache give the rows of a full crawl."""

import os
from contextlib import contextmanager

import pytest

from tests.support.audits import FAST, crawl
from tests.support.programs import free_port, public_folder
from tests.support.sites import article, links, page
from tests.support.web_servers import apache, nginx

NAMES = [f"{number}.html" for number in range(12)]
LONG_AGO = (1_600_000_000, 1_600_000_000)
RULES = {
    nginx: {
        "noindex": "add_header X-Robots-Tag noindex;",
        "noindex on one": "location = /3.html { add_header X-Robots-Tag noindex; }",
        "dates alone": "etag off;",
        "compressing": "gzip on;",
        "no validators": "ssi on;",
    },
    apache: {
        "noindex": "Header set X-Robots-Tag noindex",
        "noindex on one": "<Files 3.html>\nHeader set X-Robots-Tag noindex\n</Files>",
        "dates alone": "FileETag None",
        "compressing": "AddOutputFilterByType DEFLATE text/html",
        "no validators": "FileETag None\nHeader unset Last-Modified",
    },
}


class Nights:
    """One site at one address, whose server is started anew with each night's rule."""

    def __init__(self, server, folder, outs):
        self.server, self.folder, self.outs, self.port = server, folder, outs, free_port()
        self.audits = []
        (folder / "root").mkdir()
        self.write("index.html", page(article("home"), around=links(*NAMES)))
        for name in NAMES:
            self.write(name, page(article(name)))

    def write(self, name, html):
        """Under an old date, as a reproducible build does."""
        (self.folder / "root" / name).write_text(html)
        os.utime(self.folder / "root" / name, LONG_AGO)

    @contextmanager
    def serving(self, rule):
        (self.folder / "rules").write_text(RULES[self.server].get(rule, "") + "\n")
        with self.server(self.folder / "root", self.folder / "rules", self.port) as running:
            yield running.origin

    def audit(self, rule=None):
        """Goes by the audit before, if there is one."""
        since = self.audits[-1].out if self.audits else None
        with self.serving(rule) as origin:
            self.audits.append(
                crawl(self.outs / str(len(self.audits)), FAST, origin, start=origin, probe=0, since=since)
            )
        return self.audits[-1]


@pytest.fixture(params=[nginx, apache])
def nights(request, tmp_path):
    with public_folder() as folder:
        yield Nights(request.param, folder, tmp_path)


def noindex_paths(audit):
    return {path for path, row in audit.rows.items() if not row["indexable"]}


def test_a_noindex_header_counts_from_the_night_it_comes_until_it_goes(nights):
    assert not noindex_paths(nights.audit())
    assert len(noindex_paths(nights.audit("noindex"))) == 1 + len(NAMES)
    assert noindex_paths(nights.audit("noindex on one")) == {"/3.html"}
    last = nights.audit()
    assert last.rows == nights.audits[0].rows
    assert last.summary["reused"]["not_modified"] == len(NAMES)


def test_a_template_that_adds_noindex_and_then_links_under_old_dates(nights):
    nights.audit("dates alone")
    head = '<meta name="robots" content="noindex">'
    for name in NAMES:
        nights.write(name, page(article(name), head))
    second = nights.audit("dates alone")
    assert noindex_paths(second) == {f"/{name}" for name in NAMES}
    assert second.warns("since the sample showed a change")
    for name in NAMES:
        nights.write(name, page(article(name), head, around=links("?print=1")))
    assert nights.audit("dates alone").rows.keys() >= {f"/{name}?print=1" for name in NAMES}


def test_compressed_pages_are_reused_night_after_night(nights):
    first = nights.audit("compressing")
    for _ in range(2):
        later = nights.audit("compressing")
        assert later.summary["reused"]["not_modified"] == 1 + len(NAMES)
        assert (later.rows, later.summary["warnings"]) == (first.rows, first.summary["warnings"])


def test_a_night_that_reuses_nothing_says_why(nights):
    nights.audit("no validators")
    assert nights.audit().warns("since the server sent pages with neither ETag nor Last-Modified")
    for file in (nights.folder / "root").iterdir():
        file.touch()
    assert nights.audit().warns("since the server did not answer 304")
