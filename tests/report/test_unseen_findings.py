"""A finding that the old audit could not have seen is not new."""

import json

from dupcrawl.cli.main import main
from tests.support.offline import BLOCKED, ORIGIN
from tests.support.sites import Reply, article, canonical, links, page
from tests.support.synthetic import audit_offline

FAILING = Reply("", 502)


def story(name, head="", *linked):
    return page(article(name), head, links(*linked)).replace("<title>Page", f"<title>{name}")


def test_only_what_the_old_audit_would_have_found_is_new(tmp_path_factory, capsys):
    same = {"/": story("home", "", "/list")} | {f"/{name}": story(name) for name in "abcdefg"}
    same |= {"/names-other": story("other", canonical("/target"))}
    filler = {f"/filler/{number}": Reply("", 404) for number in range(40)}  # so that few URLs fail
    before = {"/a-copy": FAILING, "/list": FAILING, "/target": FAILING, "/e-copy": FAILING, "/closed": BLOCKED}
    after = {
        "/a-copy": story("a"),
        "/list": story("list", "", "/list/2", "/also-behind"),
        "/list/2": story("second", "", "/behind"),
        "/behind": story("b"),
        "/target": story("target"),
        "/g": story("g", "", "/added", "/also-behind"),
        "/added": story("c"),
        "/also-behind": story("d"),
        "/e-copy": story("e"),
        "/f": story("e"),
        "/closed": story("home"),
    }
    old, new = (tmp_path_factory.mktemp(name) for name in ("old", "new"))
    assert audit_offline(old, same | filler | before, rewrites=False).summary["status"] == "complete"
    audit_offline(new, same | filler | after, rewrites=False)
    assert main(["diff", str(old), str(new), "--json"]) == 0
    found = json.loads(capsys.readouterr().out.replace(ORIGIN, ""))

    def urls(name, code):
        return {change["page_url"] for change in found[name] if change["code"] == code}

    assert urls("unseen_before", "exact_duplicate") == {"/a", "/a-copy", "/b", "/behind", "/e", "/e-copy"}
    assert urls("new", "exact_duplicate") == {"/c", "/added", "/d", "/also-behind", "/f", "/", "/closed"}
    assert urls("unseen_before", "canonical_mismatch") == {"/names-other"}
