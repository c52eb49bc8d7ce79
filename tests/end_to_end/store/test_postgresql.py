import csv
import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dupcrawl.cli.main import main
from dupcrawl.errors import AuditError
from dupcrawl.model import Batch, QueuedUrl
from dupcrawl.store import postgresql
from dupcrawl.store.audits import ensure_audit, open_database
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.frontier import StoredFrontier
from tests.support.audits import FAST, ROOT, audited, crawl, dupcrawl, finish, start_crawl
from tests.support.programs import Postgres, free_port, query, require, wait_until
from tests.support.released_stores import restore, unpack
from tests.support.sites import Reply, article, canonical, page


def analyst_query(db, name, **variables):
    settings = [f"--set={variable}={value}" for variable, value in variables.items()]
    command = [
        require("psql"),
        "-X",
        "--csv",
        "--set=ON_ERROR_STOP=1",
        *settings,
        "-f",
        ROOT / "sql/queries" / name,
        db,
    ]
    return list(csv.DictReader(subprocess.check_output(command, text=True).splitlines()))


def test_a_restart_in_mid_crawl_loses_no_row_and_rows_equal_those_on_sqlite(shop, out, postgres, db):
    shop.hold_after(150)
    process = start_crawl(out, [*FAST, "-L", "INFO"], start=shop.origin, db=db, audit="nightly")
    with shop.held():
        assert query(db, "SELECT count(*) FROM page_audit") == [(0,)]
        postgres.stop()
    assert any("Lost PostgreSQL" in line for line in process.stdout)
    postgres.start()
    audit = finish(process, out)
    assert (audit.exit, audit.text("pages.jsonl")) == (0, shop.rows)
    assert shop.refetched() == 0
    stored = query(db, 'SELECT row_to_json(page_audit) FROM page_audit ORDER BY page_url COLLATE "C"')
    assert [row for (row,) in stored] == [
        {"audit": "nightly"} | dict(list(row.items())[:10]) for row in audit.rows.values()
    ]
    assert not any(Postgres.PASSWORD in text for text in (audit.printed, *(path.read_text() for path in out.iterdir())))


def test_page_audit_has_the_promised_types_and_migrations_take_turns(db):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(open_database, [db] * 4))
    statement = (
        "SELECT data_type FROM information_schema.columns WHERE table_name = 'page_audit' ORDER BY ordinal_position"
    )
    assert (
        " ".join(row[0] for row in query(db, statement))
        == "text text text text integer text text integer jsonb text boolean"
    )


def test_many_audits_their_queries_and_their_deletion(tmp_path, db):
    long_url = "/" + "".join(f"{n * 7919:x}" for n in range(2000))
    site = {f"/{name}{n}": page(article(name)) for name, count in (("a", 3), ("b", 2)) for n in range(count)}
    site[long_url] = Reply(page(article("nul") + "\0"), headers={"Link": "</\0>; rel=canonical"})
    with audited(site, tmp_path / "old", db=db, audit="old") as old:
        old.server.site.update({"/b1": page(article("b"), canonical("/b0")), "/a2": Reply(status=403)})
        crawl(tmp_path / "new", start=old.origin, db=db, audit="new")
        assert "finished" in crawl(tmp_path / "again", start=old.origin, db=db, audit="new", expect=2).last_line
    assert old.rows[long_url]["outcome"] == "page"
    assert [row["size"] for row in analyst_query(db, "open_clusters.sql", audit="old")] == ["3", "2"]
    assert sorted(row["resolution"] for row in analyst_query(db, "largest_clusters.sql", audit="new")) == [
        "canonical",
        "none",
    ]
    changes = analyst_query(db, "change_between_audits.sql", old="old", new="new")
    exact = {row["page_url"][-2:]: row["change"] for row in changes if row["code"] == "exact_duplicate"}
    assert exact == {"a0": "open", "a1": "open", "a2": "not_rechecked", "b0": "fixed", "b1": "fixed"}

    assert dupcrawl("audits", "--db", db, "--delete", "old").returncode == 0
    assert [line.split()[0] for line in dupcrawl("audits", "--db", db).stdout.splitlines()] == ["NAME", "new"]
    assert query(db, "SELECT count(DISTINCT audit_id) FROM bodies") == [(1,)]


@pytest.mark.parametrize("fault", ["password authentication failed", "Connection refused"])
def test_an_unusable_server_is_one_sentence_before_the_crawl(out, postgres, db, fault):
    wrong = db.replace("s3cret", "wr0ng") if "password" in fault else db.replace(str(postgres.port), str(free_port()))
    with audited({}, out, db=wrong, webhook="{{other}}/hook", expect=1) as audit:
        assert audit.printed.strip() == audit.last_line
        assert fault in audit.last_line
        assert "of-the-test" not in audit.printed + audit.text("summary.json")
        assert audit.server.requested == []
        assert list(map(json.loads, audit.other.posted)) == [json.loads((out / "summary.json").read_text())]


def worker_on(db):
    database = open_database(db)
    frontier = StoredFrontier(CrawlData(database, ensure_audit(database, "shared", {}).id))
    frontier.join()
    return database, frontier


def test_a_worker_paused_in_a_transaction_holds_up_no_other_and_then_goes_on(db, monkeypatch):
    monkeypatch.setattr(postgresql, "PAUSE_SECONDS", 1)
    (paused, _), (_, other) = worker_on(db), worker_on(db)
    has_row, goes_on = threading.Event(), threading.Event()

    def spend_and_pause():
        paused.execute("UPDATE audits SET spent = spent + 7")
        has_row.set()
        assert goes_on.wait(30), "the other worker is still waiting"
        paused.execute("SELECT 1")

    with ThreadPoolExecutor() as pool:
        transaction = pool.submit(paused.run, spend_and_pause)
        has_row.wait(30)
        other.commit(Batch(queued_urls=[QueuedUrl("https://shop.test/")]))
        goes_on.set()
        transaction.result()
    assert query(db, "SELECT spent FROM audits") == [(7,)]
    assert other.lease(1, True, 100, None).workers == 2


@pytest.mark.parametrize("timeout", ["lock_timeout", "statement_timeout"])
def test_the_servers_timeouts_do_not_end_a_wait_for_another_worker(db, timeout):
    holder, _ = worker_on(db)
    query(db, f"ALTER DATABASE {db.rpartition('/')[2]} SET {timeout} = '200ms'")
    _, waiter = worker_on(db)
    waited_long = (
        "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND now() - query_start > interval '400 ms'"
    )

    def hold_row():
        holder.execute("SELECT 1 FROM audits FOR UPDATE")
        lease = pool.submit(waiter.lease, 1, True, 100, None)
        wait_until(lambda: lease.done() or query(db, waited_long))
        return lease

    with ThreadPoolExecutor() as pool:
        assert holder.run(hold_row).result().is_drained


def role_with(db, privileges):
    role = f"role_in_{db.rpartition('/')[2]}"
    query(db, f"CREATE ROLE {role} LOGIN PASSWORD '{Postgres.PASSWORD}'")
    query(db, "REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    query(db, f"GRANT {privileges} ON ALL TABLES IN SCHEMA public TO {role}")
    return db.replace("auditor", role)


def test_a_role_without_create_audits_once_the_tables_exist(db, out):
    open_database(db)
    limited = role_with(db, "SELECT, INSERT, UPDATE, DELETE")
    with audited({}, out, db=limited, audit="june") as audit:
        assert audit.summary["status"] == "complete"
    assert main(["audits", "--db", limited, "--delete", "june"]) == 0


def test_a_reader_lists_the_audits_of_an_earlier_format_and_is_told_who_may_upgrade(db, tmp_path, capsys):
    name = unpack("postgresql-complete", tmp_path).summary["audit"]
    restore(tmp_path / "dump.sql", db)
    reader = role_with(db, "SELECT")
    assert main(["audits", "--db", reader]) == 0
    assert name in capsys.readouterr().out
    with pytest.raises(AuditError, match="as their owner"):
        open_database(reader)
    assert main(["audits", "--db", db, "--upgrade"]) == 0
    assert open_database(reader).is_current()
