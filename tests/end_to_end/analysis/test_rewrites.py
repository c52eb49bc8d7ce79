import re
import shutil

import pytest

from dupcrawl.analysis.rewrites import search
from dupcrawl.cli.main import main
from tests.support.audits import Audit, audited
from tests.support.sites import page
from tests.support.spun_texts import original, spintax, swapped

TEXT, TEMPLATE = original("text"), original("farm")
FARM = [f"/farm/{n}" for n in range(5)]


def article(words):
    sentences = (" ".join(words[at : at + 15]) for at in range(0, len(words), 15))
    return page(f"<p>{'. '.join(sentences)}.</p>")


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    site = {
        "/original": article(TEXT),
        "/print": article([*TEXT, "printed"]),
        "/spun": article(swapped(TEXT, 0.3)),
        "/other": article(original("other")),
        **{path: article(spintax(TEMPLATE, path)) for path in FARM},
    }
    with audited(site, tmp_path_factory.mktemp("rewrites") / "out") as audit:
        return audit


def explained(audit, capsys, *paths):
    assert main(["explain", str(audit.out), *paths]) == 0
    return capsys.readouterr().out


def groups(audit):
    members = {}
    for url, row in audit.rows.items():
        members.setdefault(row["rewritten_group_id"], []).append(url.removeprefix(audit.origin))
    return sorted(sorted(paths) for group, paths in members.items() if group)


def analyzed(audit, out, *flags):
    shutil.copytree(audit.out, out)
    assert main(["analyze", str(out), *flags]) == 0
    return Audit(out, audit.origin)


def test_rewrites_are_grouped(audit):
    assert groups(audit) == [FARM, ["/original", "/print", "/spun"]]
    assert not audit.warns("bounded")


def test_explain_shows_the_aligned_passages_of_rewrites_only(audit, capsys):
    printed = explained(audit, capsys, "/original", "/spun")
    assert re.search(r"Rewritten copies: score 0\.\d\d, with \d+ new words\.", printed)
    assert re.search(r"^A: .*\[-\w+-\].*\nB: .*\{\+\w+\+\}", printed, re.MULTILINE)
    assert "Rewritten" not in explained(audit, capsys, "/original", "/print")
    assert "Rewritten" not in explained(audit, capsys, "/original", "/other")


def test_the_search_can_be_turned_off(audit, tmp_path):
    assert groups(analyzed(audit, tmp_path / "out", "--rewrites=0")) == []


def test_a_bounded_search_is_reported(audit, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "_LEAST_BUDGET", 0)
    monkeypatch.setattr(search, "_BUDGET_PER_WORD", 0)
    assert analyzed(audit, tmp_path / "out").warns("search for rewritten copies was bounded")
