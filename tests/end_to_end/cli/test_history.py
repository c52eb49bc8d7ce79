"""Five nights of two sites in PostgreSQL, asked about with the commands and queries of docs/history.md."""

import json
import re
import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from dupcrawl.cli.main import main
from dupcrawl.store.audits import ensure_audit, open_database
from tests.support.audits import FAST, ROOT, Audit, crawl, with_home
from tests.support.programs import query
from tests.support.schemas import errors
from tests.support.sites import Reply, article, page, serving

MANUAL = dict(re.findall(r"^## ([^\n]+)\n(.*?)(?=^## |\Z)", (ROOT / "docs/history.md").read_text("utf-8"), re.M | re.S))
NOW = datetime.now(UTC).replace(microsecond=0)
STARTS = [NOW - timedelta(days=days) for days in (10, 8, 5, 3, 1)]
DAYS = [f"{start:%Y-%m-%d %H:%M}" for start in STARTS]


def site(name, copies):
    pages = {f"/{word}": page(article(name + word)) for word in ("tea", "cups", "pots")}
    return with_home(pages | {f"{path}?print=1": pages[path] for path in list(pages)[:copies]})


@pytest.fixture(scope="module")
def nights(postgres, tmp_path_factory):
    """The shop loses its copies and is down on the last night. The blog gains some, and one night is cut short."""
    db, folder, audits = postgres.new_database(), tmp_path_factory.mktemp("nights"), {}
    with serving({}) as shop, serving({}) as blog:
        for name, server, copies_by_night in (("shop", shop, (3, 3, 2, 1, None)), ("blog", blog, (0, 0, 1, 2, 2))):
            for number, copies in enumerate(copies_by_night, 1):
                server.site = {"/": Reply(status=403)} if copies is None else site(name, copies)
                audit = f"{name}{number}"
                how = {"expect": int(copies is None), "max_pages": 2 if audit == "blog4" else None, "probe": 0}
                audits[audit] = crawl(
                    folder / audit, FAST, start=server.origin, db=db, audit=audit, since="latest", **how
                )
                query(db, "UPDATE audits SET started_at = %s WHERE name = %s", STARTS[number - 1], audit)
    shop, blog = (server.origin.removeprefix("http://") for server in (shop, blog))
    return SimpleNamespace(db=db, audits=audits, shop=shop, blog=blog)


@pytest.fixture
def db(nights, postgres):
    """A copy of the nights' database."""
    copy = postgres.new_database()
    original, name = (url.rpartition("/")[2] for url in (nights.db, copy))
    query(postgres.url("postgres"), f"DROP DATABASE {name}")
    query(postgres.url("postgres"), f"CREATE DATABASE {name} TEMPLATE {original}")
    return copy


@pytest.fixture
def command(db, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DUPCRAWL_DB", db)

    def run(*words, expect=0):
        status = main(list(map(str, words)))
        printed = capsys.readouterr()
        assert status == expect, printed.err
        return printed.err if expect else printed.out

    return run


def asked(heading, **replaced):
    (line,) = re.findall(r"^dupcrawl (.*)", MANUAL[heading], re.M)
    return [replaced.get(word, word) for word in shlex.split(line)]


def cells(printed):
    return [re.split(r"  +", line) for line in printed.splitlines()]


def test_is_it_getting_better(nights, command):
    printed = command(*asked("Is it getting better?", **{"example.org": nights.shop}))
    assert [row[:-1] for row in cells(printed)[4:6]] == [
        ["shop4", DAYS[3], "complete", "fail", "5", "2", "40%", "4"],
        ["shop5", DAYS[4], "failed", "-", "-", "-", "-", "-"],
    ]
    assert printed.splitlines()[7:] == [
        f"Better since {DAYS[0]}: from 6 of 7 pages duplicated to 2 of 5, and from 12 critical findings to 4.",
        f"Better since {DAYS[2]}: from 4 of 6 pages duplicated to 2 of 5, and from 8 critical findings to 4.",
        "Later audits are not counted: 1 failed.",
    ]
    assert f"Worse since {DAYS[2]}: from 2 of 5 pages" in command("audits", "--site", f"http://{nights.blog}/tea")


def test_what_is_new_since_last_week(nights, command):
    printed = command(*asked("What is new since last week?"))
    sections = {part.partition(": ")[0]: part for part in re.split(r"\n(?=\S)", printed)}
    assert sections.keys() == {nights.shop, nights.blog}
    assert f"worse since {DAYS[1]}: from 0 of 4 pages duplicated to 4 of 6" in sections[nights.blog]
    assert re.search(r"New: CRITICAL: .*print.* \(2 URLs\)", sections[nights.blog])
    assert "dupcrawl diff blog2 blog5" in sections[nights.blog]
    assert "No task is new or has grown." in sections[nights.shop]
    # Two days ago the newest complete audit was the third, and the partial one is passed over.
    assert re.search(r"Grown: CRITICAL: .*print.* \(1 more, now 2 URLs\)", command("audits", "--new-since", "2d"))


def test_which_site_is_worst(nights, command):
    assert cells(command(*asked("Which site is worst?")))[1:] == [
        [nights.blog, "fail", "6", "4", "67%", "8", "blog5", DAYS[4], "complete"],
        [nights.shop, "fail", "5", "2", "40%", "4", "shop4", DAYS[3], "complete", "1 failed"],
    ]


def test_the_queries_of_the_manual(nights):
    chart, oldest = re.findall(r"```sql\n(.*?)```", MANUAL["Charts in SQL"], re.S)
    assert [row[2] for row in query(nights.db, chart) if row[0] == nights.blog] == [0, 0, 2, 4]
    critical = {
        site: (day, urls) for site, day, severity, _, urls in query(nights.db, oldest) if severity == "CRITICAL"
    }
    days = [day for (day,) in query(nights.db, "SELECT DISTINCT started_at::date FROM audits ORDER BY 1")]
    assert critical == {nights.shop: (days[0], 1), nights.blog: (days[2], 2)}
    others = "SELECT audit, status, verdict, pages, duplicated, critical FROM audit_history WHERE status <> 'complete'"
    assert sorted(query(nights.db, others)) == [
        ("blog4", "partial", "incomplete", 2, 0, 0),
        ("shop5", "failed", None, None, None, None),
    ]


def test_the_summary_carries_the_complete_nights(nights):
    summaries = {name: audit.summary for name, audit in nights.audits.items()}
    assert errors("summary", summaries.values()) == []
    assert (summaries["blog1"]["history"], summaries["blog1"]["changes"]) == ([], None)
    last = summaries["blog5"]
    assert [(row["audit"], row["started_at"], row["counts"]) for row in last["history"]] == [
        (f"blog{at + 1}", STARTS[at].isoformat(), summaries[f"blog{at + 1}"]["counts"]) for at in range(3)
    ]
    assert last["tasks"][0]["first_seen"] == STARTS[2].isoformat()

    def critical(name):
        changes = summaries[name]["changes"]["tasks"]
        return [(task["trend"], task["added"], task["resolved"]) for task in changes if task["severity"] == "CRITICAL"]

    assert list(map(critical, ("blog3", "blog4", "blog5"))) == [[("new", 1, 0)], [], [("grown", 1, 0)]]
    assert list(map(critical, ("shop2", "shop3"))) == [[], [("shrunk", 0, 1)]]


def test_deleting_by_age_keeps_the_newest_complete_audit_and_its_history(nights, db, command):
    assert "No audit is that old" in command(*asked("Deleting old audits"))
    assert "'2days'" in command("audits", "--delete", "shop1", "2days", expect=2)
    assert command("audits", "--site", nights.blog, "--delete", "1w") == "Deleted blog1.\nDeleted blog2.\n"
    job = open_database(db)
    job.try_lock(ensure_audit(job, "busy", {}).id, 1)
    query(db, "UPDATE audits SET started_at = %s WHERE name = 'busy'", STARTS[0])
    assert "Kept busy, which is still running." in command("audits", "--delete", "12h")
    assert sorted(query(db, "SELECT name FROM audits")) == [("blog5",), ("busy",), ("shop4",)]
    for table in ("tasks", "files"):
        assert query(db, f"SELECT count(DISTINCT audit_id) FROM {table}") == [(2,)]

    command("analyze", "blog5")
    (folder,) = Path("audits").iterdir()
    assert json.loads((folder / "audit.json").read_text())["audit"] == "blog5"
    assert Audit(folder).summary["history"] == nights.audits["blog5"].summary["history"]
    assert Audit(folder).rows == nights.audits["blog5"].rows


def test_a_name_gives_the_answers_of_the_folder(nights, command):
    def answers(old, new):
        command("export", new, "tickets.md")
        return Path("tickets.md").read_text(), command("explain", new, "/tea?print=1"), command("diff", old, new)

    Path("blog5").mkdir()  # a folder of that name, which holds no audit
    by_name = answers("blog2", "blog5")
    assert by_name == answers(nights.audits["blog2"].out, nights.audits["blog5"].out)
    assert all("print=1" in answer for answer in by_name)


def test_a_copy_with_other_options_stays_out_of_the_history(nights, db, command):
    before = command("audits", "--site", nights.shop)
    command("analyze", "shop1", "--out", "strict", "--threshold", "0.9")
    copies = query(db, "SELECT site, started_at FROM audits WHERE summary #>> '{options,threshold}' = '0.9'")
    assert copies == [(f"{nights.shop} (reanalyzed)", STARTS[0])]
    assert command("audits", "--site", nights.shop) == before


def test_refusals(nights, command):
    assert "There is no audit 'july', in a folder or in db" in command("analyze", "july", expect=2)
    assert "failed, so it has no findings" in command("diff", "shop4", "shop5", expect=2)
    assert nights.shop in command("audits", "--site", "example.org", expect=2)
    assert "takes an age" in command("audits", "--new-since", "monday", expect=2)
    assert not Path("audits").exists()
