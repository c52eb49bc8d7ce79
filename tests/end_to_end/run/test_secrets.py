"""Where a login may go, what `schedule` may send, and what a host program's environment keeps."""

import subprocess
import sys

from tests.support.audits import SECONDS, crawl, environment
from tests.support.sites import article, page, serving
from tests.support.tls import serving_tls


def test_a_site_that_allow_leaves_out_of_a_list_hears_no_login(out, tmp_path):
    site = {"/a": page(article("a"))}
    with serving(site) as own, serving(site) as stranger:
        (tmp_path / "urls.txt").write_text(f"{own.origin}/a\n{stranger.origin}/a\n")
        arguments = {"urls": tmp_path / "urls.txt", "cookies": "id=hush"}
        assert "leave one with allow" in crawl(out, expect=2, **arguments).last_line
        assert own.requested == stranger.requested == []
        crawl(out, allow=f"^{own.origin}/", **arguments)
    assert {headers["Cookie"] for headers in own.headers} == {"id=hush"}
    assert not any("Cookie" in headers for headers in stranger.headers)


HOST_PROGRAM = """
import os, sys
import certifi

certifi.where = lambda: "certificate.pem"
before = dict(os.environ)

from scrapy.crawler import AsyncCrawlerProcess
from dupcrawl.spiders.site import SiteSpider

process = AsyncCrawlerProcess()
crawler = process.create_crawler(SiteSpider)
process.crawl(crawler, start=sys.argv[1], webhook=sys.argv[1], out="out", probe=0)
process.start()
print(crawler.spider.result.exit_status, sorted(before.items() ^ os.environ.items()))
"""


def test_an_embedded_spider_trusts_certifis_roots_and_leaves_the_environment_alone(tmp_path):
    variables = {name: value for name, value in environment().items() if not name.startswith("SSL_CERT_")}
    with serving_tls({"/": page(article("a"))}, tmp_path) as host:
        command = [sys.executable, "-c", HOST_PROGRAM, f"https://{host}/"]
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=SECONDS)
    assert done.stdout.splitlines()[-1] == "0 []", done.stderr
    assert "webhook" not in done.stderr
