"""The project as an egg, on a Scrapyd that has only its dependencies."""

import json
import shutil
import subprocess
import sysconfig
import time
import venv
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from dupcrawl.options.parsers import without_password
from dupcrawl.report.file_names import FILES
from tests.support.audits import ROOT, Audit, crawl, dupcrawl, environment
from tests.support.nightly_site import serving_with_etags
from tests.support.programs import Postgres, free_port, query, running, wait_until
from tests.support.shop import Shop
from tests.support.sites import article, page, serving

SERVERS_SECRETS = {"PGPASSWORD": Postgres.PASSWORD, "DUPCRAWL_AUTH": "me:hush", "DUPCRAWL_AUTH_HOST": "localhost"}


class Scrapyd:
    def __init__(self, folder, port):
        self.folder, self.url = folder, f"http://127.0.0.1:{port}"

    def call(self, name, query="", **fields):
        with build_opener(ProxyHandler({})).open(
            f"{self.url}/{name}.json?{query}", urlencode(fields).encode() or None
        ) as reply:
            return json.load(reply)

    def schedule(self, **arguments):
        return self.call("schedule", project="dupcrawl", spider="site", **arguments)["jobid"]

    def audit_of(self, job):
        wait_until(lambda: any(entry["id"] == job for entry in self.call("listjobs")["finished"]) or time.sleep(0.2))
        return [Audit(folder) for folder in (self.folder / "audits").glob(f"*-{job}")]


def python_without_dupcrawl(folder):
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    for installed in Path(sysconfig.get_path("purelib")).iterdir():
        if "dupcrawl" not in installed.name:
            (packages / installed.name).symlink_to(installed)
    return folder / "bin/python"


@pytest.fixture(scope="module")
def scrapyd(tmp_path_factory):
    folder, project, port = tmp_path_factory.mktemp("scrapyd"), tmp_path_factory.mktemp("project"), free_port()
    bare, python = (
        environment(PYTHONPATH="", **SERVERS_SECRETS),
        python_without_dupcrawl(tmp_path_factory.mktemp("venv")),
    )
    assert subprocess.run([python, "-c", "import dupcrawl"], cwd=folder, env=bare, capture_output=True).returncode
    for name in ("dupcrawl", "sql"):
        shutil.copytree(ROOT / name, project / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, project)
    for name, place in (("scrapy.cfg", project), ("scrapyd.conf", folder)):
        (place / name).write_text((ROOT / name).read_text().replace("6800", str(port)))
    with running([python, "-m", "scrapyd", "--pidfile="], port, cwd=folder, env=bare):
        subprocess.run([python, "-m", "scrapyd_client.deploy"], cwd=project, env=bare, check=True)
        yield Scrapyd(folder, port)


@pytest.fixture(scope="module")
def small_shop(tmp_path_factory):
    with Shop(60).served() as shop:
        shop.rows = crawl(tmp_path_factory.mktemp("direct"), start=shop.origin, threshold="80%").rows
        yield shop


def test_jobs_give_the_rows_of_a_direct_run_each_in_its_own_folder(scrapyd, small_shop, db):
    arguments = {"start": small_shop.origin, "threshold": "80%"}
    (version,) = scrapyd.call("listversions", "project=dupcrawl")["versions"]
    jobs = [
        scrapyd.schedule(**arguments, db=db, webhook=f"{small_shop.origin}/"),
        scrapyd.schedule(**arguments, _version=version),
    ]
    for job in jobs:
        (audit,) = scrapyd.audit_of(job)
        assert audit.rows == small_shop.rows
        assert all((audit.out / name).is_file() for name in FILES)
        assert Audit(scrapyd.folder).lines(f"items/dupcrawl/site/{job}.jl") == list(audit.rows.values())
        log = (scrapyd.folder / f"logs/dupcrawl/site/{job}.log").read_text()
        assert "Verdict: FAIL" in log
        assert "s3cret" not in log
    assert query(db, "SELECT count(*) FROM page_audit") == [(len(small_shop.rows),)]
    assert [json.loads(body)["status"] for body in small_shop.server.posted] == ["complete"]


def test_a_failed_job_says_so_in_its_summary_and_the_database(scrapyd, small_shop, db):
    (audit,) = scrapyd.audit_of(scrapyd.schedule(start=f"{small_shop.origin}/nowhere", db=db))
    assert "404" in audit.summary["error"]
    assert query(db, "SELECT status, summary ->> 'error' FROM audits") == [("failed", audit.summary["error"])]


def test_a_cancelled_job_is_partial_and_one_command_resumes_it_with_two_jobs(scrapyd, small_shop, db):
    small_shop.hold_after(20)
    job = scrapyd.schedule(start=small_shop.origin, threshold="80%", db=db, audit="shared")
    with small_shop.held():
        scrapyd.call("cancel", project="dupcrawl", job=job)
    assert scrapyd.audit_of(job)[0].summary["status"] == "partial"
    db = without_password(db)
    done = dupcrawl("schedule", "--resume", "--audit", "shared", "--db", db, "--servers", scrapyd.url, scrapyd.url)
    audits = [audit for line in done.stdout.splitlines() for audit in scrapyd.audit_of(line.split()[2])]
    assert len(done.stdout.splitlines()) == 2
    assert audits[0].rows == small_shop.rows


def test_a_login_that_stays_on_the_server_reaches_its_own_site_alone(scrapyd, tmp_path):
    (tmp_path / "client.toml").write_text("cookies = 'id=hush'")
    site = {"/": page(article("a"))}
    with serving(site) as named, serving(site) as other:
        starts = [named.origin.replace("127.0.0.1", "localhost"), other.origin]
        settings = [[], ["-s", f"DUPCRAWL_CONFIG={tmp_path / 'client.toml'}"]]
        jobs = [
            dupcrawl("schedule", start, "--probe", "0", *setting, "--servers", scrapyd.url).stdout.split()[2]
            for start, setting in zip(starts, settings, strict=True)
        ]
        assert [scrapyd.audit_of(job)[0].summary["options"]["auth"] for job in jobs] == ["(given)", None]
    assert {(headers["Authorization"], headers["Cookie"]) for headers in named.headers} == {
        ("Basic bWU6aHVzaA==", None)
    }
    assert {(headers["Authorization"], headers["Cookie"]) for headers in other.headers} == {(None, "id=hush")}
    assert "hush" not in json.dumps(scrapyd.call("listjobs"))
    assert not [log for log in scrapyd.folder.glob("logs/**/*.log") if "hush" in log.read_text()]


def test_with_since_latest_a_job_goes_by_the_one_before(scrapyd):
    with serving_with_etags() as server:
        (first,), (second,) = (
            scrapyd.audit_of(scrapyd.schedule(start=server.origin, since="latest")) for _ in range(2)
        )
    assert second.summary["reused"]["since"] == first.summary["audit"]
    assert second.summary["reused"]["not_modified"] == 32
    assert second.rows == first.rows
