import json

import pytest

from dupcrawl.cli.main import main
from dupcrawl.report.audit_diff import Snapshot, cautions, compare, compare_tasks
from dupcrawl.report.gate import diff_exit_status
from tests.end_to_end.report.synthetic import ORIGIN, finding, near_cluster, near_rows, row, summary_of
from tests.support.audits import crawl, dupcrawl, with_home
from tests.support.sites import Reply, article, canonical, page, prose, redirect, serving

A, B = f"{ORIGIN}/a", f"{ORIGIN}/b"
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
        "new": {("/fine", "thin_content")},
        "open": faults("left"),
        "not_rechecked": {("/flaky", "thin_content")},
    }


def test_a_new_finding_fails_the_build(audits):
    done = dupcrawl("diff", *(audit.out for audit in audits), "--fail-on", "warning")
    assert done.returncode == 3
    assert f"New:\n  WARNING thin_content (1)\n    {audits[0].origin}/fine\n" in done.stdout
    assert done.stdout.endswith("Findings: 9 fixed, 1 new, 8 still open, 1 not rechecked.\n")
    assert done.stderr.endswith("1 new finding reaches fail_on=warning.\n")


def test_a_folder_without_a_whole_audit_is_named(audits, tmp_path):
    done = dupcrawl("diff", audits[0].out, tmp_path)
    assert (done.returncode, done.stderr) == (2, f"{tmp_path} holds no finished audit: it has no summary.json.\n")
    (tmp_path / "summary.json").write_text("{")
    done = dupcrawl("diff", audits[0].out, tmp_path)
    assert done.returncode == 1
    assert "are damaged" in done.stderr


def fate(old, rows, url=A, **summary):
    changes = compare(old, Snapshot(summary_of(**summary), rows, []))
    return next(name for name, keys in changes._asdict().items() if url in {key.page_url for key in keys})


def with_options(**options):
    return {"options": summary_of()["options"] | options}


def pair_of_near_duplicates():
    return Snapshot(summary_of(), near_rows(near_cluster([A, B])), [near_cluster([A, B])])


@pytest.mark.parametrize(
    "old",
    [
        pair_of_near_duplicates(),
        Snapshot(summary_of(), [row(A, finding("shared_content", sources=[{"url": B}]))], []),
        Snapshot(summary_of(), [row(A, finding("duplicate_title", also_on=[B]))], []),
        Snapshot(summary_of(), [row(A, finding("canonical_to_noindex", target=B))], []),
        Snapshot(summary_of(), [row(A, finding("linked_not_canonical", linked_from=[B]))], []),
    ],
)
def test_a_finding_is_fixed_only_if_the_other_page_was_seen_or_is_gone(old):
    page = row(A, canonical_url=B)
    assert fate(old, [page, row(B)], status="partial") == "fixed"
    assert fate(old, [page, row(B, outcome="http_error", status=404)]) == "fixed"
    assert fate(old, [page]) == "fixed"
    assert fate(old, [page], status="partial") == "not_rechecked"
    assert fate(old, [page], **with_options(deny="/b")) == "not_rechecked"
    assert fate(old, [page], **with_options(start=[])) == "not_rechecked"
    assert fate(old, [page, row(B, outcome="failed")]) == "not_rechecked"


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [row(A, outcome="blocked")],
        [row(A, outcome="too_large")],
        [row(A, outcome="http_error", status=403)],
        [row(A, outcome="redirect", final_url=None)],
    ],
)
def test_a_page_that_was_not_read_again_is_never_fixed(rows):
    assert fate(pair_of_near_duplicates(), [*rows, row(B)]) == "not_rechecked"


def test_findings_that_came_from_probes_need_the_probes_again():
    home, mirror = f"{ORIGIN}/", "http://example.org/"
    of_site = finding("site_mirror", site=home, examples=[[home, mirror]])
    old = Snapshot(summary_of(findings=[of_site]), [row(home), row(A, finding("soft_404"))], [])
    probes = [
        {"url": mirror, "variant": "scheme", "status": 301, "result": "redirect"},
        {"url": f"{ORIGIN}/nothing", "variant": "missing_page", "status": 404, "result": "not_served"},
    ]
    for url in (home, A):
        assert fate(old, [row(home), row(A)], url) == "not_rechecked"
        assert fate(old, [row(home), row(A)], url, probes=probes) == "fixed"
        for status in (429, 503):
            failing = [probe | {"status": status, "result": "not_served"} for probe in probes]
            assert fate(old, [row(home), row(A)], url, probes=failing) == "not_rechecked"
    assert fate(old, [row(home)], home, findings=[of_site]) == "open"


def test_a_sitemap_that_could_not_be_read_fixes_nothing():
    sitemap = f"{ORIGIN}/sitemap.xml"
    old = Snapshot(summary_of(), [row(A, finding("sitemap_not_canonical", sitemap=sitemap))], [])
    assert fate(old, [row(A)]) == "fixed"
    assert fate(old, [row(A)], warnings=[f"A sitemap answered 500: {sitemap}."]) == "not_rechecked"


def test_a_finding_that_this_version_does_not_know_is_never_fixed():
    old = Snapshot(summary_of(), [row(A, finding("thin_content") | {"code": "of_a_later_version"})], [])
    assert fate(old, [row(A)]) == "not_rechecked"


def test_other_options_are_pointed_out():
    strict = Snapshot(summary_of(**with_options(threshold=0.95)), [row(A)], [])
    assert [caution.partition(",")[0] for caution in cautions(pair_of_near_duplicates(), strict)] == [
        "The audits differ in threshold"
    ]


def test_entries_carry_the_severity_and_the_url_to_keep(audits, capsys):
    before, after = audits
    assert main(["diff", str(before.out), str(after.out), "--json"]) == 0
    changes = json.loads(capsys.readouterr().out.replace(before.origin, ""))
    assert changes["new"] == [
        {"page_url": "/fine", "code": "thin_content", "severity": "WARNING", "preferred_url": None}
    ]
    for name, section in (("fixed", "mended"), ("open", "left")):
        copies = [entry for entry in changes[name] if entry["code"] == "exact_duplicate"]
        assert {(entry["severity"], entry["preferred_url"]) for entry in copies} == {("CRITICAL", f"/{section}/copy")}


def test_tasks_are_counted_in_both_audits(audits, capsys):
    words = ["diff", *(str(audit.out) for audit in audits), "--tasks"]
    assert main([*words, "--json"]) == 0
    tasks = json.loads(capsys.readouterr().out)
    invalid = next(task for task in audits[1].summary["tasks"] if task["cause"] == "canonical_invalid")
    assert {"task_id": invalid["task_id"], "title": invalid["title"], "old": 2, "new": 1} in tasks
    assert main([*words, "--fail-on", "thin_content"]) == 3
    assert ["2", "1", "-1", invalid["title"]] in [line.split(None, 3) for line in capsys.readouterr().out.splitlines()]


def test_fail_on_may_come_from_a_config_file_and_must_be_known(audits, tmp_path):
    (tmp_path / "dupcrawl.toml").write_text("fail_on = 'thin_content'\nthreshold = 0.8")
    words = ["diff", *(str(audit.out) for audit in audits), "--config", str(tmp_path / "dupcrawl.toml")]
    assert main(words) == 3
    assert main([*words, "--fail-on", "soft_404"]) == 0
    assert main([*words, "--fail-on", "thin"]) == 2


def with_tasks(**urls):
    tasks = [{"task_id": name, "title": name.title(), "urls": count} for name, count in urls.items()]
    return Snapshot(summary_of(tasks=tasks), [row(A)], [])


def test_tasks_come_and_go():
    changes = compare_tasks(with_tasks(slash=9, print=4), with_tasks(sort=7, slash=3))
    assert changes == [("sort", "Sort", 0, 7), ("slash", "Slash", 9, 3), ("print", "Print", 4, 0)]


def test_the_url_to_keep_is_the_rows_unless_a_pipeline_took_that_field():
    cluster = near_cluster([A, B])

    def kept(value):
        return Snapshot(summary_of(), near_rows(cluster, preferred_url=value), [cluster]).preferred_url(B)

    assert kept(B) == B
    assert {kept(value) for value in (None, 7, "yes", [B], {"url": B}, "https://elsewhere.test/")} == {A}


def test_a_group_is_fixed_only_if_its_members_were_seen():
    group = near_cluster([A, B]) | {"group_id": "body-1", "kind": "same_body"}
    old = Snapshot(summary_of(), [row(A, finding("same_body", cluster_id="body-1")), row(B)], [], [group])
    assert old.preferred_url(B) == A
    assert fate(old, [row(A), row(B)]) == "fixed"
    assert fate(old, [row(A), row(B, outcome="failed")]) == "not_rechecked"


def test_the_gate_fails_an_audit_that_is_partial_or_has_lost_a_fifth_of_the_sound_pages():
    sound = [row(f"{A}{n}", finding("duplicate_title", also_on=[]) | {"severity": "NOTICE"}) for n in range(10)]
    others = [row(f"{B}1", finding("exact_duplicate") | {"actionable": False}), row(f"{B}2", indexable=False)]
    old = Snapshot(summary_of(), sound + others, [])

    def status(rows, fail_on="critical", **summary):
        new = Snapshot(summary_of(**summary), rows, [])
        return diff_exit_status(old, new, compare(old, new).new, fail_on)[0]

    assert status(sound[1:]) == 0
    assert status(sound[2:]) == 4
    assert status([*sound[2:], row(f"{A}0", outcome="http_error", status=503)]) == 4
    assert status([*sound[2:], row(f"{A}0", outcome="http_error", status=410)]) == 0
    assert status(sound, status="partial") == 4
    assert status([], "never", status="partial") == 0
    assert status([row(B, finding("exact_duplicate"))], status="partial") == 3
