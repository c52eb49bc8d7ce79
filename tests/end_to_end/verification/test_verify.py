"""The command over HTTP: against staging, with a login, and on what a release stored in PostgreSQL."""

import json
import time

import pytest

from tests.fixtures.write_stores import ORIGIN, stored_site
from tests.support.audits import dupcrawl, with_home
from tests.support.released_stores import FIXTURES, restore, unpack
from tests.support.sites import NOINDEX, Reply, article, page, redirect, serving
from tests.support.without_http import audit

FORM = "<h1>Sign in</h1><form><input name=user><input type=password></form>"
SITE = with_home({"/tea": page(article("tea")), "/tea/print": page(article("tea")), "/login": page(FORM)})
SITE["/"] = SITE["/"].replace("<title>Page", "<title>Home")
MENDED = SITE | {"/tea/print": redirect("{{origin}}/tea"), "/login": page(FORM, NOINDEX)}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def states(done):
    examples = (example for result in json.loads(done.stdout) for example in result["examples"])
    return {example["url"].split("/", 3)[3]: example["state"] for example in examples}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    return audit(SITE, tmp_path_factory.mktemp("verify") / "out").out


def test_a_closed_staging_server_gets_the_login_at_the_rate_asked_for(audited):
    files, times = contents(audited), []

    def answer(path):
        times.append(time.monotonic())
        reply = MENDED.get(path, "User-agent: *\nDisallow: /")
        return reply if isinstance(reply, Reply) else Reply(reply, headers={"X-Robots-Tag": "noindex"})

    with serving({"*": answer}) as staging:
        done = dupcrawl("verify", audited, "--start", staging.origin, "--auth", "a:b", "--rate", "10", "--json")
    assert (done.returncode, states(done)) == (0, {"tea/print": "done", "login": "done"})
    assert "Every page is noindex" in done.stderr
    assert sorted(staging.requested) == ["/", "/login", "/robots.txt", "/tea", "/tea/print"]
    assert {headers["Authorization"] for headers in staging.headers} == {"Basic YTpi"}
    assert times[-1] - times[0] > 0.25
    assert contents(audited) == files


def test_a_staging_server_with_noindex_in_every_page_cannot_show_a_noindex(audited):
    hidden = {path: html.replace("</head>", f"{NOINDEX}</head>") for path, html in SITE.items()}
    with serving(hidden) as staging:
        done = dupcrawl("verify", audited, "--start", staging.origin, "--json")
    assert (done.returncode, states(done)) == (3, {"tea/print": "open", "login": "unchecked"})


def test_a_server_without_the_site_proves_nothing(audited):
    with serving({}) as staging:
        done = dupcrawl("verify", audited, "--start", staging.origin)
    assert done.returncode == 4
    assert "unchecked: https://shop.test/login was not judged, since on staging https://shop.test/ answered 404." in (
        done.stdout
    )


def test_what_the_last_release_stored_in_postgresql(db, tmp_path):
    released = unpack("postgresql-complete", tmp_path, FIXTURES / "format_3")
    restore(tmp_path / "dump.sql", db)
    site = stored_site(FIXTURES / "format_3") | {f"{ORIGIN}/exact-2": redirect("/exact-1")}
    task_ids = [task["task_id"] for task in released.summary["tasks"]]
    with serving(site) as proxy:
        words = ("--db", db, "--proxy", proxy.origin, "-s", "TWISTED_DNS_RESOLVER=tests.support.plugins.PublicResolver")
        done = dupcrawl("verify", released.out, "--json", *words, "--task", *task_ids)
        without_the_copies = dupcrawl("verify", released.out, "--json", *words, "--task", task_ids[2])
    assert done.returncode == 3, done.stderr
    results = json.loads(done.stdout)
    assert [result["task_id"] for result in results] == task_ids
    assert [(result["done"], result["open"]) for result in results] == [(1, 2), (0, 10), (1, 1), (0, 1), (0, 1)]
    assert states(without_the_copies) == {"exact-1": "open", "near-1": "open"}
