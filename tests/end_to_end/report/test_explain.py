import re

import pytest

from dupcrawl.cli.main import main
from tests.end_to_end.report.unchecked import unchecked_in
from tests.support.audits import audit_of
from tests.support.sites import article, page, redirect


@pytest.fixture
def explain(capsys):
    def run(audit, *words, expect=0):
        assert main(["explain", str(audit.out), *words]) == expect
        printed = capsys.readouterr()
        return (printed.err if expect else printed.out).replace(audit.origin, "")

    return run


def test_a_page_is_explained_from_either_store(explain, any_db, out, monkeypatch):
    content = page(f"{article('tea')}<p class=ad>Buy now</p><p>A \x1b[2J \u202e trick</p>")
    audit = audit_of({"/a": content, "/b": content, "/old": redirect("/a")}, out, db=any_db, ignore=".ad")
    if any_db:
        assert "password" in explain(audit, "/a", expect=1)
        assert "Exact duplicates" in explain(audit, "/a", "--db", any_db)
        monkeypatch.setenv("DUPCRAWL_DB", any_db)
    printed = explain(audit, "old")
    assert "redirect (301) to /a" in printed
    assert re.search(r"Same text: +/b\n", printed)
    assert "CRITICAL exact_duplicate" in printed
    assert "/a\n  This URL is kept, and stands for its copies.\n" in printed
    assert explain(audit, "/b").startswith("/b\n  This URL should name /a as its canonical.\n")
    assert "preferred URL: /a" in printed
    assert "Kept: the main heading\n    + Notes on tea\n" in printed
    assert re.search(r"Dropped: .*ignore.*\n    - Buy now\n", printed)
    assert "\\u202e trick" in printed
    assert "\x1b" not in printed
    assert "exact duplicates" in explain(audit, "/old", "/b")


def test_learned_template_is_dropped_as_in_the_audit(explain, demo):
    printed = explain(demo, "/tea/assam/")
    assert "- Order by three" in printed
    kept = " ".join(re.findall(r"^    \+ (.*)", printed, re.MULTILINE))
    assert kept.lower().rstrip(".") == demo.rows["/tea/assam/"]["extracted_content_text"]


def test_two_pages_get_the_audits_similarity_and_a_diff(explain, demo):
    blue, green = "/teaware/teapot-blue/", "/teaware/teapot-green/"
    printed = explain(demo, blue, green)
    assert f"Similarity {demo.rows[blue]['near_duplicate_similarity']:.4f}: near duplicates" in printed
    assert "[-£34.00,-] {+£36.00,+}" in printed
    assert "words the same" in printed
    assert "words the same" not in explain(demo, blue, green, "--full")
    assert "under the threshold" in explain(demo, blue, "/about/")


def test_a_url_without_a_row_gets_the_reason(explain, partial, demo):
    for path, reason in unchecked_in(partial).items():
        assert reason in explain(partial, path, expect=2)
    assert "tried it as a variant" in explain(demo, demo.summary["probes"][0]["url"], expect=2)


def test_what_cannot_be_explained_gets_one_sentence(explain, demo):
    assert explain(demo, "/tea/asam", expect=2).startswith("The audit has no URL /tea/asam; did you mean /tea/assam/")
    assert explain(demo, "http://[", expect=2) == "The audit has no URL http://[.\n"
    assert explain(demo, "/", "/trade/", expect=2).startswith("/trade/ has no text to compare;")
