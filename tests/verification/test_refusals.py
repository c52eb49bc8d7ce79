"""What cannot be verified gets one sentence, before any request."""

import shutil

import pytest

from dupcrawl.cli.main import main
from tests.support.audits import with_home
from tests.support.sites import article, page
from tests.support.without_http import audit


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    site = with_home(dict.fromkeys(["/tea", "/tea/print"], page(article("tea"))))
    return audit(site, tmp_path_factory.mktemp("refusals") / "out", auth="user:secret").out


@pytest.mark.parametrize(
    ("missing", "words", "status", "sentence"),
    [
        ("", ["--task", "task-0"], 2, "The audit has no task task-0;"),
        ("", [], 2, "This crawl used auth, which is never stored: give it again"),
        ("", ["--live", "https://shop.test/"], 2, "give a staging server's start, or folder."),
        ("", ["--start", "staging.test", "--folder", "."], 2, "Give either start or folder, not both."),
        ("", ["-s", "DOWNLOAD_DELAY"], 2, "Write each -s as NAME=VALUE."),
        ("summary.json", [], 2, "holds no finished audit: it has no summary.json."),
        ("fixes.csv", [], 2, "holds no finished audit: it has no fixes.csv."),
        ("crawl.sqlite", [], 2, "holds no audit"),
    ],
)
def test_one_sentence(audited, missing, words, status, sentence, tmp_path, capsys):
    folder = shutil.copytree(audited, tmp_path / "copy", ignore=shutil.ignore_patterns(missing))
    files = sorted(folder.iterdir())
    assert main(["verify", str(folder), *words]) == status
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert sentence in line
    assert printed.out == ""
    assert sorted(folder.iterdir()) == files


def test_a_folder_that_does_not_exist_is_not_made(tmp_path, capsys):
    assert main(["verify", str(tmp_path / "none")]) == 2
    assert "holds no finished audit" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_an_audit_without_tasks_is_done(out, capsys):
    audit(with_home({}), out)
    assert main(["verify", str(out)]) == 0
    assert capsys.readouterr().out == "The audit has no task.\n"
