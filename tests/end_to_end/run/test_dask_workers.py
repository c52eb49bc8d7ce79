import pickle
import sys
from contextlib import closing

import pytest
from distributed import Client

from dupcrawl.analysis.similarity.executor import LocalExecutor
from dupcrawl.cli.main import main
from dupcrawl.errors import AuditError
from dupcrawl.options.table import Options
from dupcrawl.processes import Processes
from dupcrawl.run.preflight import check_dask
from dupcrawl.store.audits import open_database
from dupcrawl.store.postgresql import PostgreSQL, withholding_passwords
from tests.support.audits import audit_of, environment
from tests.support.programs import Postgres, free_port, running
from tests.support.sites import article, page


def test_every_worker_is_checked(tmp_path, db):
    port = free_port()
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", *quiet]
    (tmp_path / "equipped").mkdir()
    (tmp_path / "equipped/only_here.py").write_text("def lower(text): return text.lower()")
    database = open_database(tmp_path / "crawl.sqlite")
    options = Options(dask=address, normalizer="only_here.lower")
    with (
        running([*dask, "scheduler", "--port", port, *quiet], port, cwd=tmp_path, env=environment()),
        running(worker, cwd=tmp_path / "equipped", env=environment()),
        Client(address, set_as_default=False) as client,
    ):
        client.wait_for_workers(1, timeout=60)
        (equipped,) = client.nthreads()
        check_dask(options, database)
        with pytest.raises(AuditError, match="start it with PGPASSWORD"):
            check_dask(options, open_database(db))
        with running(worker, cwd=tmp_path, env=environment()):
            client.wait_for_workers(2, timeout=60)
            (lacking,) = client.nthreads().keys() - {equipped}
            with pytest.raises(AuditError, match=f"worker {lacking} needs.*only_here"):
                check_dask(options, database)


def test_only_the_jobs_own_processes_are_sent_the_password(db):
    database = open_database(db)
    assert Postgres.PASSWORD.encode() not in pickle.dumps(database)
    with closing(Processes()) as processes:
        processes.count = 2  # also on one core
        processes.start()
        assert processes.submit(database.query, "SELECT 1").result() == [(1,)]


def test_a_worker_too_withholds_its_password_from_a_server_that_only_a_folder_names(db, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", Postgres.PASSWORD)
    assert pickle.loads(pickle.dumps(PostgreSQL(db))).query("SELECT 1") == [(1,)]
    for named in (db, db.replace(f":{Postgres.PASSWORD}", "")):
        from_folder = PostgreSQL(withholding_passwords(named))
        with pytest.raises(AuditError, match="asks for a password"):
            pickle.loads(pickle.dumps(from_folder)).query("SELECT 1")


def test_no_task_of_the_closing_stage_holds_the_password(out, db, monkeypatch):
    sent, map_here = [], LocalExecutor.map

    def noting(self, function, tasks):
        tasks = list(tasks)
        sent.append(pickle.dumps((function, tasks)))
        return map_here(self, function, tasks)

    audit_of({"/a": page(article("a")), "/b": page(article("a"))}, out, db=db)
    monkeypatch.setattr(LocalExecutor, "map", noting)
    assert main(["analyze", str(out), "--db", db, "--ignore", "h1"]) == 0
    assert any(b"postgresql://auditor@" in task for task in sent)
    assert not any(Postgres.PASSWORD.encode() in task for task in sent)
