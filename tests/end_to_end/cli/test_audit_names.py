"""With db, a command takes an audit's name where its folder is on another machine."""

import json
import shutil
from pathlib import Path

import pytest

from dupcrawl.cli.main import main
from tests.support.audits import FAST, Audit, audit_of
from tests.support.programs import query
from tests.support.sites import article, page

SITE = {"/tea": page(article("tea")), "/tea?print=1": page(article("tea")), "/cups": page(article("cups"))}


@pytest.fixture(scope="module")
def june(postgres, tmp_path_factory):
    db = postgres.new_database()
    return db, audit_of(SITE, tmp_path_factory.mktemp("elsewhere"), flags=FAST, db=db, audit="june")


@pytest.fixture
def command(june, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DUPCRAWL_DB", june[0])

    def run(*words, expect=0):
        status = main(list(map(str, words)))
        printed = capsys.readouterr()
        assert status == expect, printed.err
        return printed.err if expect else printed.out

    return run


def test_a_name_gives_the_answers_of_the_folder(june, command):
    def answers(audit):
        command("export", audit, "tickets.md")
        return Path("tickets.md").read_text(), command("explain", audit, "/tea?print=1"), command("diff", audit, audit)

    Path("june").mkdir()  # a folder of that name, which holds no audit
    assert answers("june") == answers(june[1].out)
    assert "exact_duplicate" in answers("june")[1]


def test_an_unknown_name_is_refused(command):
    for words in (["explain", "july", "/"], ["analyze", "july"]):
        assert "There is no audit 'july', in a folder or in db" in command(*words, expect=2)
    assert not Path("audits").exists()


def test_analyze_replaces_the_audit_in_db_and_writes_a_folder(june, command):
    db, original = june
    command("analyze", "june")
    (folder,) = Path("audits").iterdir()
    assert Audit(folder, original.origin).rows == original.rows
    assert json.loads((folder / "audit.json").read_text())["audit"] == "june"
    assert query(db, "SELECT name FROM audits") == [("june",)]

    command("analyze", "june", "--out", "strict", "--threshold", "0.9")
    copy = Audit(Path("strict")).summary["audit"]
    shutil.rmtree("strict")
    thresholds = query(db, "SELECT name, summary -> 'options' -> 'threshold' FROM audits")
    assert dict(thresholds) == {"june": 0.7, copy: 0.9}
    command("audits", "--delete", copy)
