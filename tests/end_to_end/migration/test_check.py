"""`migrate --check` against servers, and `migrate` on what releases stored."""

import pytest

from dupcrawl.cli.main import main
from tests.fixtures.write_stores import ORIGIN
from tests.support.audits import FAST, dupcrawl
from tests.support.migrations import read_map, stored
from tests.support.released_stores import FIXTURES, restore, unpack
from tests.support.sites import Reply, article, page, redirect, serving


def texts(prefix, names):
    return {"/": page(article("home"))} | {f"{prefix}{name}": page(article(name)) for name in names}


def test_each_old_url_is_judged_by_where_it_lands_on_another_host(tmp_path):
    cases = {
        "ok": (redirect("{{other}}/n/ok?utm_source=old"), "ok"),
        "missing": (Reply("", 404), "missing"),
        "dead-end": (redirect("{{other}}/nowhere"), "missing"),
        "error": (Reply("", 403), "error"),
        "home": (redirect("{{other}}/"), "home"),
        "other": (redirect("{{other}}/n/ok"), "other_page"),
        "unmoved": (page(article("unmoved")), "other_page"),
        "loop": (redirect("/back"), "loop"),
        "temporary": (redirect("{{other}}/n/temporary", 307), "temporary"),
        "chain": (redirect("/hop"), "chain"),
        "forbidden": (redirect("{{other}}/n/forbidden"), "error"),
        "gone": (Reply("", 410), "ok"),
        "gone-home": (redirect("{{other}}/"), "home"),
    }
    new_site = texts("/n/", [name for name in cases if not name.startswith("gone")])
    answers = {f"/{name}": reply for name, (reply, _) in cases.items()}
    answers |= {"/": redirect("{{other}}/"), "/back": redirect("/loop"), "/hop": redirect("{{other}}/n/chain")}
    answers["/robots.txt"] = Reply("User-agent: *\nDisallow: /forbidden", type="text/plain")
    with serving(new_site | {"/n/ok?utm_source=old": new_site["/n/ok"]}) as new, serving(answers, new.origin) as old:
        audits = (
            stored(tmp_path / "old", old.origin, texts("/", cases), user_agent="as before"),
            stored(tmp_path / "new", new.origin, new_site),
        )
        done = dupcrawl("migrate", *audits, "--out", tmp_path / "map", "--check", "--cookies", "a=1", *FAST)
    assert done.returncode == 3, done.stderr
    rows = read_map(tmp_path / "map", old.origin, new.origin)
    results = {f"/{name}": result for name, (_, result) in cases.items()}
    assert {path: row["result"] for path, row in rows.items()} == {"/": "ok", **results}
    assert (rows["/chain"]["lands_on"], rows["/dead-end"]["lands_on"]) == ("/n/chain", "/nowhere")
    assert "staging server" not in (tmp_path / "map" / "report.html").read_text("utf-8")
    assert "robots.txt" in rows["/forbidden"]["note"]
    assert sorted(old.requested) == sorted(set(answers) - {"/forbidden"})
    assert {(sent["User-Agent"], sent["Cookie"]) for sent in old.headers} == {("as before", "a=1")}
    assert {sent["Cookie"] for sent in new.headers} == {None}


def test_a_staging_server_is_asked_in_place_of_both_sites(tmp_path):
    new_site = texts("/n/", "abc")
    with serving({}) as old, serving({}) as new, serving(new_site) as staging:
        targets = {"/a": "/n/a", "/b": f"{new.origin}/n/b", "/c": f"{staging.origin}/n/c"}
        staging.site = new_site | {path: redirect(target) for path, target in targets.items()}
        audits = stored(tmp_path / "old", old.origin, texts("/", "abc")), stored(tmp_path / "new", new.origin, new_site)
        done = dupcrawl("migrate", *audits, "--out", tmp_path / "map", "--check", "--start", staging.origin, *FAST)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [row["result"] for row in read_map(tmp_path / "map").values()] == ["ok"] * 4
    assert old.requested == new.requested == []
    assert "Warning" not in done.stderr
    assert "The live site was not asked" in (tmp_path / "map" / "report.html").read_text("utf-8")


@pytest.mark.parametrize("archives", ["format_1", "format_3"])
def test_audits_of_earlier_releases_are_mapped_from_either_store(tmp_path, db, archives):
    old = unpack("postgresql-complete", tmp_path / "old", FIXTURES / archives)
    restore(next((tmp_path / "old").glob("*.sql")), db)
    new = unpack("sqlite-complete", tmp_path / "new", FIXTURES / archives)
    assert main(["migrate", str(old.out), str(new.out), "--out", str(tmp_path / "map"), "--db", db]) == 0
    rows = read_map(tmp_path / "map", ORIGIN)
    assert {"/exact-2", "/near-2", "/unlinked"} < set(rows)
    assert {(row["kind"], row["share"], row["review"]) for row in rows.values()} == {("same", "1.0", "false")}


def test_a_crawl_that_stopped_early_is_refused(tmp_path, capsys):
    whole, partial = (
        unpack(f"sqlite-{name}", tmp_path / name, FIXTURES / "format_3") for name in ("complete", "partial")
    )
    assert main(["migrate", str(whole.out), str(partial.out), "--out", str(tmp_path / "map")]) == 2
    assert capsys.readouterr().err.splitlines()[-1].startswith(f"The crawl of {partial.out} is unfinished")
    assert not (tmp_path / "map").exists()
