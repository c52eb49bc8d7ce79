import json

import pytest

from dupcrawl.cli.main import main
from tests.support.audits import crawl, dupcrawl, with_home
from tests.support.sites import Reply, article, canonical, page, prose, redirect, serving

DUPLICATE = ("exact_duplicate", "duplicate_not_consolidated", "canonical_missing")


def titled(title, content, head=""):
    return page(content, head).replace("<title>Page", f"<title>{title}")


@pytest.fixture(scope="module")
def audits(tmp_path_factory):
    """Before and after: of each two faults one is repaired, one page breaks, and one fault is new."""
    site = {
        "/soon": titled("soon", "Soon"),
        "/flaky": titled("flaky", "Soon"),
        "/fine": titled("fine", article("fine")),
    }
    for name in ("mended", "left"):
        site |= {
            f"/{name}/copy": titled(name, article(name)),
            f"/{name}/copy/": titled(name, article(name)),
            f"/{name}/thin": titled(f"{name} thin", name),
            f"/{name}/dead": titled(f"{name} dead", article(f"{name} dead"), '<link rel="canonical" href="">'),
        }
    folder = tmp_path_factory.mktemp("diff")
    with serving(with_home(site)) as server:
        before = crawl(folder / "before", origin=server.origin, start=server.origin)
        server.site |= {
            "/mended/copy/": redirect("/mended/copy"),
            "/mended/thin": titled("mended thin", prose("more")),
            "/mended/dead": titled("mended dead", article("mended dead"), canonical("/mended/dead")),
            "/soon": Reply("Gone", 410),
            "/flaky": Reply("Sorry", 503),
            "/fine": titled("fine", "Cut down"),
        }
        return before, crawl(folder / "after", ["-s", "RETRY_TIMES=0"], server.origin, start=server.origin)


def test_exactly_the_repaired_faults_are_fixed(audits):
    before, after = audits
    done = dupcrawl("diff", before.out, after.out, "--json", "--fail-on", "critical")
    assert done.returncode == 0, done.stderr
    changes = json.loads(done.stdout.replace(before.origin, ""))

    def faults(name):
        copies = {(f"/{name}/copy{slash}", code) for slash in ("", "/") for code in DUPLICATE}
        return copies | {(f"/{name}/thin", "thin_content"), (f"/{name}/dead", "canonical_invalid")}

    assert {name: {(key["page_url"], key["code"]) for key in keys} for name, keys in changes.items()} == {
        "fixed": faults("mended") | {("/soon", "thin_content")},
        "new": {("/fine", "thin_content"), ("/soon", "lost_page"), ("/mended/copy/", "linked_redirect")},
        "open": faults("left"),
        "not_rechecked": {("/flaky", "thin_content")},
        "unseen_before": set(),
    }


def test_a_new_finding_fails_the_build(audits):
    done = dupcrawl("diff", *(audit.out for audit in audits), "--fail-on", "warning")
    assert done.returncode == 3
    assert f"New:\n  WARNING lost_page (1)\n    {audits[0].origin}/soon answers 410\n" in done.stdout
    assert f"  WARNING thin_content (1)\n    {audits[0].origin}/fine\n" in done.stdout
    assert done.stdout.endswith("Findings: 9 fixed, 3 new, 8 still open, 1 not rechecked.\n")
    assert done.stderr.endswith("2 new findings reach fail_on=warning.\n")


def test_a_folder_without_a_whole_audit_is_named(audits, tmp_path):
    done = dupcrawl("diff", audits[0].out, tmp_path)
    assert (done.returncode, done.stderr) == (2, f"{tmp_path} holds no finished audit: it has no summary.json.\n")
    (tmp_path / "summary.json").write_text("{")
    done = dupcrawl("diff", audits[0].out, tmp_path)
    assert done.returncode == 1
    assert "are damaged" in done.stderr


def test_entries_carry_the_severity_and_the_url_to_keep(audits, capsys):
    before, after = audits
    assert main(["diff", str(before.out), str(after.out), "--json"]) == 0
    changes = json.loads(capsys.readouterr().out.replace(before.origin, ""))
    assert changes["new"][:1] == [
        {"page_url": "/fine", "code": "thin_content", "severity": "WARNING", "preferred_url": None}
    ]
    for name, section in (("fixed", "mended"), ("open", "left")):
        copies = [entry for entry in changes[name] if entry["code"] == "exact_duplicate"]
        assert {(entry["severity"], entry["preferred_url"]) for entry in copies} == {("CRITICAL", f"/{section}/copy")}


def test_tasks_are_counted_in_both_audits(audits, capsys):
    words = ["diff", *(str(audit.out) for audit in audits), "--tasks"]
    assert main([*words, "--json"]) == 0
    tasks = json.loads(capsys.readouterr().out)
    unmoved = {"moved_in": 0, "moved_out": 0, "not_rechecked": 0}
    invalid = next(task for task in audits[1].summary["tasks"] if task["cause"] == "canonical_invalid")
    assert {"task_id": invalid["task_id"], "title": invalid["title"], "old": 2, "new": 1} | unmoved in tasks
    assert main([*words, "--fail-on", "thin_content"]) == 3
    assert ["2", "1", "-1", invalid["title"]] in [line.split(None, 3) for line in capsys.readouterr().out.splitlines()]


def test_fail_on_may_come_from_a_config_file_and_must_be_known(audits, tmp_path):
    (tmp_path / "dupcrawl.toml").write_text("fail_on = 'thin_content'\nthreshold = 0.8")
    words = ["diff", *(str(audit.out) for audit in audits), "--config", str(tmp_path / "dupcrawl.toml")]
    assert main(words) == 3
    assert main([*words, "--fail-on", "soft_404"]) == 0
    assert main([*words, "--fail-on", "thin"]) == 2
