"""The URL without a campaign, a session or an idle query is fetched, although nothing names it."""

import itertools
import re

import pytest

from tests.support.audits import audit_of, crawl
from tests.support.sites import Reply, article, canonical, links, page, serving


def audit_of_list(site, paths, tmp_path):
    with serving(site) as server:
        (tmp_path / "urls.txt").write_text("".join(f"{server.origin}{path}\n" for path in paths))
        return crawl(tmp_path / "out", origin=server.origin, urls=tmp_path / "urls.txt")


@pytest.mark.parametrize("is_list", [False, True])
def test_pages_and_canonical_targets_are_fetched_without_tracking(tmp_path, is_list):
    named = ["/a?id=3&utm_source=menu", "/b"]
    site = {
        "/": page(article("home"), around=links(*named)),
        "/b": page(article("b"), canonical("/c?gclid=1")),
        "*": lambda path: page(article(path[:2])) if path[:2] in ("/a", "/c") else Reply(status=404),
    }
    audit = audit_of_list(site, named, tmp_path) if is_list else audit_of(site, tmp_path / "out")
    assert audit.rows.keys() - {"/"} == {*named, "/a?id=3", "/c?gclid=1", "/c"}
    assert audit.summary["status"] == "complete"


@pytest.mark.parametrize("is_list", [False, True])
def test_a_new_session_at_every_fetch_has_an_end(tmp_path, is_list):
    sessions = itertools.count(10**12)

    def answer(path):
        if not (name := re.match(r"/[ab]?(?=\?|$)", path)):
            return Reply(status=404)
        session = f"?PHPSESSID={next(sessions)}"
        return page(article(name[0]), canonical(name[0] + session), links(f"/a{session}", f"/b{session}"))

    site = {"/": answer, "*": answer}
    audit = audit_of_list(site, ["/a?PHPSESSID=1"], tmp_path) if is_list else audit_of(site, tmp_path / "out")
    assert audit.rows.keys() >= ({"/a"} if is_list else {"/a", "/b"})
    assert len(audit.rows) <= (4 if is_list else 60)
    assert audit.summary["status"] == "complete"


def test_the_bare_path_is_fetched_for_listed_copies_and_not_for_pages_that_differ(tmp_path):
    listed = ["/?v=1", "/?detail/7", "/item?id=1", "/item?id=2", "/one?v=1"]
    site = {"*": lambda path: page(article(path if "id=" in path else path.partition("?")[0]))}
    assert audit_of_list(site, listed, tmp_path).rows.keys() == {*listed, "/"}
