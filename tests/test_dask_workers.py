import sys

import pytest
from distributed import Client

from dupcrawl.errors import AuditError
from dupcrawl.options.table import Options
from dupcrawl.run.dask_workers import check_dask
from dupcrawl.store.audits import open_database
from tests.support.audits import environment
from tests.support.programs import free_port, running


def test_every_worker_is_checked(tmp_path):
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
        with running(worker, cwd=tmp_path, env=environment()):
            client.wait_for_workers(2, timeout=60)
            (lacking,) = client.nthreads().keys() - {equipped}
            with pytest.raises(AuditError, match=f"worker {lacking} needs.*only_here"):
                check_dask(options, database)
