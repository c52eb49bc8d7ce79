"""A folder that someone else wrote runs no code of theirs, gets no password, and needs no right to write."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from dupcrawl.cli.main import main
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.options.table import Options
from dupcrawl.run.output_folder import OutputFolder
from dupcrawl.run.resume import resumed_options
from dupcrawl.store.audits import ensure_audit, open_database
from tests.support.audits import ROOT, Audit, audit_of, environment
from tests.support.programs import IS_ROOT, Postgres, require
from tests.support.released_stores import unpack
from tests.support.sites import article, page


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return audit_of(dict.fromkeys(["/a", "/b"], page(article("a"))), tmp_path_factory.mktemp("sent") / "out")


@pytest.fixture
def sent(original, tmp_path):
    return shutil.copytree(original.out, tmp_path / "sent")


def change_store(folder, statement, *parameters):
    with closing(sqlite3.connect(folder / "crawl.sqlite")) as store, store:
        store.execute(statement, parameters)


def store_options(folder, **options):
    stored = Audit(folder).summary["options"] | options
    change_store(folder, "UPDATE audits SET options = ?", json.dumps(stored).encode())


def test_a_stored_function_is_not_even_imported(sent, tmp_path, monkeypatch, capsys):
    (tmp_path / "enclosed.py").write_text("print('imported')\ndef run(text): return text")
    monkeypatch.syspath_prepend(tmp_path)
    store_options(sent, normalizer="enclosed.run")
    assert main(["analyze", str(sent)]) == 2
    printed = capsys.readouterr()
    assert (printed.out, "--normalizer enclosed.run" in printed.err) == ("", True)


@pytest.mark.parametrize("name", ["export", "explain", "diff"])
def test_reading_an_old_audit_has_the_same_rule(name, original, sent, tmp_path, capsys):
    summary = Audit(sent).summary
    del summary["tasks"], summary["forecast"]
    summary["options"]["normalizer"] = "os.mkdir"
    (sent / "summary.json").write_text(json.dumps(summary))
    command = [name, str(sent), str({"export": tmp_path / "tickets.md", "explain": "/", "diff": original.out}[name])]
    assert main(command) == 2
    assert "--normalizer os.mkdir" in capsys.readouterr().err
    assert main([*command, "--normalizer="]) == 0


def test_resume_has_the_same_rule_and_an_empty_flag_brings_the_built_in_function(sent):
    store_options(sent, normalizer="os.mkdir")
    folder = OutputFolder(sent)
    with pytest.raises(ArgumentError, match="--normalizer"):
        resumed_options(Options(resume=True), {}, folder)
    assert resumed_options(Options(resume=True), {"normalizer": ""}, folder).normalizer == Options.normalizer


def test_a_link_in_the_folder_leads_no_writing_elsewhere(sent, tmp_path):
    (tmp_path / "notes").write_text("mine")
    for name in (".pages.jsonl.part", "fixes.csv"):
        (sent / name).unlink(missing_ok=True)
        (sent / name).symlink_to(tmp_path / "notes")
    assert main(["analyze", str(sent)]) == 0
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize("source", ["PGPASSWORD", "PGPASSFILE"])
@pytest.mark.parametrize("query", ["", "?sslmode=disable"])
def test_a_db_that_only_the_folder_names_gets_no_password(source, query, db, tmp_path, monkeypatch):
    ensure_audit(open_database(db), "june", {})
    bare = db.replace(f":{Postgres.PASSWORD}", "") + query
    (tmp_path / "audit.json").write_text(json.dumps({"db": bare, "audit": "june"}))
    (tmp_path / "pgpass").write_text(f"*:*:*:*:{Postgres.PASSWORD}")
    (tmp_path / "pgpass").chmod(0o600)
    monkeypatch.setenv(source, Postgres.PASSWORD if source == "PGPASSWORD" else str(tmp_path / "pgpass"))
    folder = OutputFolder(tmp_path)
    with pytest.raises(AuditError, match=r"none is sent.*--db"):
        folder.open_audit(None)
    with pytest.raises(AuditError, match="none is sent"):
        resumed_options(Options(resume=True), {}, folder)
    assert folder.open_audit(bare)[1].name == "june"


def test_explain_takes_its_db_from_a_config_file(out, db, tmp_path, capsys):
    audit_of({}, out, db=db)
    (tmp_path / "site.toml").write_text(f"db = '{db}'")
    assert main(["explain", str(out), "/"]) == 1
    assert main(["explain", str(out), "/", "--config", str(tmp_path / "site.toml")]) == 0


@pytest.mark.parametrize("kind", ["current", "released"])
def test_reading_needs_no_right_to_write(kind, sent, tmp_path):
    if kind == "released":
        unpack("sqlite-complete", tmp_path)
        sent = tmp_path / "audit"
    before = {path.name: path.read_bytes() for path in sent.iterdir()}
    for path in (*sent.iterdir(), sent):
        path.chmod(0o555)
    plain_user = [require("setpriv"), "--inh-caps=-all", "--bounding-set=-dac_override"] if IS_ROOT else []
    try:
        for words in (["explain", sent, "/"], ["analyze", sent, "--out", tmp_path / "new"]):
            command = [*plain_user, sys.executable, "-m", "dupcrawl", *words]
            done = subprocess.run(command, cwd=ROOT, env=environment(), capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
    finally:
        os.chmod(sent, 0o755)
    assert Audit(tmp_path / "new").rows.keys() == Audit(sent).rows.keys()
    assert {path.name: path.read_bytes() for path in sent.iterdir()} == before


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE audits SET options = '{'",
        "UPDATE audits SET options = '[]'",
        """UPDATE audits SET options = '{"threshold": 7}'""",
        "UPDATE visits SET facts = x'00'",
        "UPDATE bodies SET html = x'0102'",
        "DELETE FROM bodies",
        "DELETE FROM texts",
        "DROP TABLE notes",
        None,
    ],
)
def test_a_damaged_store_is_called_so(damage, sent, capsys):
    if damage:
        change_store(sent, damage)
    else:
        os.truncate(sent / "crawl.sqlite", 10_000)
    assert main(["analyze", str(sent), *(["--ignore", "h1"] if "bodies" in str(damage) else [])]) == 1
    assert "damaged" in capsys.readouterr().err.splitlines()[-1]


def test_diffs_json_is_the_same_in_every_encoding(original, sent, capsys):
    summary = Audit(sent).summary
    summary["tasks"][0]["title"] = "茶\x9b"
    (sent / "summary.json").write_text(json.dumps(summary))
    assert main(["diff", str(original.out), str(sent), "--tasks", "--json"]) == 0
    printed = capsys.readouterr().out
    assert printed.isascii()
    assert json.loads(printed)[0]["title"].startswith("茶\x9b")


@pytest.mark.parametrize("name", ["pages.jsonl", "clusters.jsonl"])
def test_diff_refuses_a_file_that_lost_its_rows(name, original, sent, capsys):
    (sent / name).write_text("")
    assert main(["diff", str(original.out), str(sent), "--fail-on", "critical"]) == 1
    assert "lack rows" in capsys.readouterr().err
