"""A folder is served as its host would: the host's spellings of a URL, its redirects and its headers."""

import pytest

from dupcrawl.options.static_hosts import HOSTS
from tests.support.audits import crawl
from tests.support.builds import LIVE, SPELLINGS, build
from tests.support.sites import article, links, page


@pytest.mark.parametrize(("host", "copies"), [("cloudflare-pages", []), ("vercel", [list(SPELLINGS[3:])])])
def test_an_audit_names_its_host_and_offers_only_redirects_that_work_there(tmp_path, out, host, copies):
    files = {
        "index.html": page(article("home"), around=links(*SPELLINGS)),
        "file.html": page(article("file")),
        "folder/index.html": page(article("folder")),
    }
    audit = crawl(out, origin=LIVE, folder=build(tmp_path / "site", files), live=LIVE, host=host)
    assert [sorted(urls) for urls in audit.groups("exact")] == copies
    rules = [line for line in audit.text("redirects.nginx.conf").splitlines() if "return 301" in line]
    targets = [rule.split('"')[-2].removesuffix("$is_args$args") for rule in rules]
    assert [audit.rows[target]["status"] for target in targets] == [200, 200] * len(copies)
    assert audit.summary["options"]["host"] == host
    assert f"as {HOSTS[host].label} would serve it" in audit.text("report.html")
    assert f"served as on {HOSTS[host].label}" in audit.printed
