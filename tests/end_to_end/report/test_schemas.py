import json
from importlib.resources import files

import pytest
from jsonschema import Draft202012Validator

from tests.support.audits import Audit, audit_of
from tests.support.schemas import errors
from tests.support.sites import Reply, article, links, page, redirect, sitemap


@pytest.fixture(scope="module")
def untidy(tmp_path_factory):
    site = {
        "/robots.txt": Reply("User-agent: *\nDisallow: /private", type="text/plain"),
        "/sitemap.xml": Reply(sitemap("/moved"), type="application/xml"),
        "/private": page(article("private")),
        "/moved": redirect("/empty"),
        "/loop": redirect("/loop"),
        "/empty": page(""),
        "/file": Reply(b"%PDF", type="application/pdf"),
        "/dropped": lambda path: None,
        "/deep/": page(article("deep"), around=links("more/")),
        "*": page(article("anything"), around=links("more/")),
    }
    return audit_of(site, tmp_path_factory.mktemp("untidy") / "audit", flags=["-s", "RETRY_TIMES=0"])


@pytest.mark.parametrize("name", ["demo", "two_sites", "untidy"])
def test_outputs_follow_their_schemas(request, name):
    audit = Audit(request.getfixturevalue(name).out)
    assert audit.clusters
    assert errors("page", audit.rows.values()) == []
    assert errors("cluster", audit.clusters) == []
    assert errors("summary", [audit.summary]) == []


def test_the_untidy_site_tries_the_rarer_shapes(untidy):
    assert {row["outcome"] for row in untidy.rows.values()} >= {"redirect", "not_html", "blocked", "failed"}
    assert untidy.summary["traps"]


def test_a_row_may_gain_fields_but_not_lose_or_change_them(demo):
    schema = json.loads(files("dupcrawl.report").joinpath("schemas/page.schema.json").read_text("utf-8"))
    is_valid, row = Draft202012Validator(schema).is_valid, Audit(demo.out).lines("pages.jsonl")[0]
    assert is_valid(row | {"author": "ours"})
    assert not is_valid(row | {"inlinks": "3"})
    assert not is_valid({name: value for name, value in row.items() if name != "findings"})
