"""What a Scrapy user plugs in. All crawls run in one script, tests/support/extended_crawls.py."""

import json
import subprocess
import sys

import pytest

from dupcrawl.options.table import Options
from tests.support.audits import ROOT, SECONDS, Audit, environment
from tests.support.sites import Reply, article, links, page, redirect, serving

LINKED = {"/", "/0", "/1", "/2", "/3", "/behind-1"}
UNLINKED = ("/hidden", "/tagged", "/late", "/from-start", "/passed-on", "/private")
SITE = {
    **{path: page(article(path)) for path in (*LINKED, *UNLINKED)},
    "/": page(article("home"), around=links("/0", "/1", "/2", "/3")),
    "/1": page(article(1), around=links("/behind-1")),
    "/robots.txt": Reply("User-agent: *\nDisallow: /private", type="text/plain"),
    "/moved": redirect("/data"),
    "/data": Reply("[7]", type="application/json"),
}


@pytest.fixture(scope="module")
def crawls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    with serving(SITE) as server:
        command = [sys.executable, "-m", "tests.support.extended_crawls", server.origin, folder]
        done = subprocess.run(command, cwd=ROOT, env=environment(), capture_output=True, text=True, timeout=SECONDS)
    assert done.returncode == 0, done.stderr
    audits = {}
    for name, (status, message, heard) in json.loads(done.stdout).items():
        audit = audits[name] = Audit(folder / name, server.origin, status, (message or "").replace(server.origin, ""))
        audit.heard, audit.log, audit.server = heard, done.stderr.replace(server.origin, ""), server
    return audits


def test_a_pipeline_named_alone_joins_the_built_in_ones(crawls):
    audit = crawls["alone"]
    assert {url for url, row in audit.rows.items() if row["marked"]} == LINKED
    assert audit.rows["/1"]["extracted_content_text"].islower()
    assert (audit.exit, audit.summary["warnings"]) == (0, [])


def test_a_built_in_pipeline_that_the_setting_leaves_out_still_runs(crawls):
    assert crawls["leaves_out"].rows["/1"]["extracted_content_text"].islower()
    assert crawls["names_the_store"].rows.keys() == LINKED


@pytest.mark.parametrize(
    ("case", "status", "words"),
    [
        ("no_store", 2, "turns off dupcrawl.pipelines.StorePipeline"),
        ("fails_to_build", 1, "KeyError"),
        ("fails_to_open", 1, "The pipeline FailsToOpen failed in open_spider with ConnectionRefusedError"),
        ("fails_to_close", 1, "is written, but the pipeline FailsToClose failed in close_spider"),
        ("forgets_to_return", 1, "A pipeline must return the item"),
        ("raises", 1, "a spider middleware failed on /1 with ValueError: no"),
        ("start_fails", 1, "failed at the start with ZeroDivisionError"),
        ("never_parses", 1, "kept their responses from SiteSpider.parse"),
    ],
)
def test_a_script_hears_what_failed(crawls, case, status, words):
    audit = crawls[case]
    assert words in audit.printed
    assert audit.exit == status
    assert f"ERROR: {audit.printed}" in audit.log


def test_a_pipeline_that_fails_to_close_costs_no_row(crawls):
    assert crawls["fails_to_close"].rows.keys() == LINKED


@pytest.mark.parametrize("case", ["edits_text", "edits_tree"])
def test_an_edit_that_rereading_would_undo_is_warned_of(crawls, case):
    assert crawls[case].warns("name that as the normalizer")


def test_a_spider_middleware_filters_and_replaces(crawls):
    audit = crawls["filters"]
    assert {url: row["copied"] for url, row in audit.rows.items()} == dict.fromkeys(LINKED - {"/1", "/3"}, True)
    assert audit.warns("kept back the items of pages, which have no row: /1")
    assert audit.warns("ignored URLs, which have no row: /3")
    assert audit.summary["status"] == "complete"


def test_a_downloader_middleware_ignores_and_replaces(crawls):
    audit = crawls["downloader"]
    assert audit.rows.keys() == LINKED - {"/0"}
    assert "hidden" in audit.rows["/2"]["extracted_content_text"]
    assert audit.warns("ignored URLs, which have no row: /0")


def test_requests_for_pages_get_rows(crawls):
    rows = crawls["asks"].rows
    assert rows.keys() == {*LINKED, *UNLINKED, "/missing"}
    assert (rows["/tagged"]["section"], rows["/tagged"]["note"]) == ("shoes", "sale")
    assert (rows["/missing"]["status"], rows["/private"]["outcome"]) == (404, "blocked")


def test_callbacks_and_errbacks_are_called_and_their_items_reach_the_pipelines(crawls):
    audit = crawls["asks"]
    expected = ["HttpError /gone", "HttpError /missing", "Refused /private-data", "an item", "data [7]"]
    assert sorted(audit.heard) == expected
    assert [path for path in audit.server.requested if path.startswith("/private")] == []


def test_a_page_that_a_subclass_does_not_parse_has_no_row(crawls):
    assert crawls["skips_parse"].rows.keys() == LINKED - {"/1", "/behind-1"}
    assert crawls["skips_parse"].warns("SiteSpider.parse: /1")


def test_a_subclass_that_closes_the_spider_gets_a_partial_audit(crawls):
    assert (crawls["closes"].summary["status"], crawls["closes"].heard) == ("partial", ["enough"])


def test_a_subclass_takes_arguments_and_sets_options(crawls):
    assert crawls["arguments"].heard == ["acme", "north"]
    assert crawls["arguments"].rows.keys() == LINKED - {"/behind-1"}


def test_any_argument_that_is_no_option_is_the_subclasses_own(crawls):
    assert (crawls["misspelled"].exit, crawls["misspelled"].summary["options"]["threshold"]) == (0, Options.threshold)
