import pytest

from dupcrawl.report.audit_diff.findings import Comparison
from dupcrawl.report.audit_diff.snapshot import Snapshot
from dupcrawl.report.audit_diff.tasks import compare_tasks
from dupcrawl.report.gate import diff_exit_status
from tests.support.synthetic import ORIGIN, finding, near_cluster, near_rows, row, summary_of

A, B = f"{ORIGIN}/a", f"{ORIGIN}/b"


def snapshot(summary, rows, *clusters):
    rows = [{"extracted_content_text": None} | row for row in rows]
    return Snapshot(summary, lambda: rows, *clusters)


def fate(old, rows, url=A, **summary):
    changes = Comparison(old, snapshot(summary_of(**summary), rows, [])).changes._asdict()
    (name,) = (name for name in changes for change in changes[name] if change[:2] in old.evidence and change[0] == url)
    return name


def with_options(**options):
    return {"options": summary_of()["options"] | options}


def pair_of_near_duplicates():
    return snapshot(summary_of(), near_rows(near_cluster([A, B])), [near_cluster([A, B])])


@pytest.mark.parametrize(
    "old",
    [
        pair_of_near_duplicates(),
        snapshot(summary_of(), [row(A, finding("shared_content", sources=[{"url": B}]))], []),
        snapshot(summary_of(), [row(A, finding("duplicate_title", also_on=[B]))], []),
        snapshot(summary_of(), [row(A, finding("canonical_to_noindex", target=B))], []),
        snapshot(summary_of(), [row(A, finding("linked_not_canonical", linked_from=[B]))], []),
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
    old = snapshot(summary_of(findings=[of_site]), [row(home), row(A, finding("soft_404"))], [])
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
    old = snapshot(summary_of(), [row(A, finding("sitemap_not_canonical", sitemap=sitemap))], [])
    assert fate(old, [row(A)]) == "fixed"
    assert fate(old, [row(A)], unread_sitemaps=[sitemap]) == "not_rechecked"
    assert fate(old, [row(A)], unread_sitemaps=[f"{sitemap}.gz"]) == "fixed"


def test_a_finding_that_this_version_does_not_know_is_never_fixed():
    old = snapshot(summary_of(), [row(A, finding("thin_content") | {"code": "of_a_later_version"})], [])
    assert fate(old, [row(A)]) == "not_rechecked"


def test_other_options_are_pointed_out():
    strict = snapshot(summary_of(**with_options(threshold=0.95)), [row(A)], [])
    assert [caution.partition(",")[0] for caution in Comparison(pair_of_near_duplicates(), strict).cautions()] == [
        "The audits differ in threshold"
    ]


def with_tasks(*others, **pages):
    """Each task with the names of its pages, a letter each."""
    tasks = [{"task_id": name, "title": name.title(), "urls": len(letters)} for name, letters in pages.items()]
    rows = [row(f"{ORIGIN}/{letter}", task_ids=[name]) for name, letters in pages.items() for letter in letters]
    return snapshot(summary_of(tasks=tasks), [*rows, *others], [])


def trends(old, new):
    return [(task.task_id, task.old, task.new, task.trend) for task in compare_tasks(old, new)]


def test_tasks_come_and_go():
    changes = trends(with_tasks(slash="abc", print="de"), with_tasks(sort="fg", slash="a"))
    assert changes == [("sort", 0, 2, "new"), ("slash", 3, 1, "-2"), ("print", 2, 0, "gone")]


def test_a_task_is_not_gone_if_its_urls_moved_to_another_or_were_not_seen():
    old = with_tasks(slash="abc")
    assert trends(old, with_tasks(sort="abc")) == [("sort", 0, 3, "3 moved in"), ("slash", 3, 0, "3 moved out")]
    assert trends(old, with_tasks(sort="ax")) == [("sort", 0, 2, "+1, 1 moved in"), ("slash", 3, 0, "-2, 1 moved out")]
    assert trends(old, with_tasks(row(A, outcome="failed"))) == [("slash", 3, 0, "-2, 1 not rechecked")]


def test_the_url_to_keep_is_the_rows_unless_a_pipeline_took_that_field():
    cluster = near_cluster([A, B])

    def kept(value):
        return snapshot(summary_of(), near_rows(cluster, preferred_url=value), [cluster]).preferred_url(B)

    assert kept(B) == B
    assert {kept(value) for value in (None, 7, "yes", [B], {"url": B}, "https://elsewhere.test/")} == {A}


def test_a_group_is_fixed_only_if_its_members_were_seen():
    group = near_cluster([A, B]) | {"group_id": "body-1", "kind": "same_body"}
    old = snapshot(summary_of(), [row(A, finding("same_body", cluster_id="body-1")), row(B)], [], [group])
    assert old.preferred_url(B) == A
    assert fate(old, [row(A), row(B)]) == "fixed"
    assert fate(old, [row(A), row(B, outcome="failed")]) == "not_rechecked"


def test_the_gate_fails_an_audit_that_is_partial_or_has_no_answer_for_a_fifth_of_the_sound_pages():
    sound = [row(f"{A}{n}", finding("duplicate_title", also_on=[]) | {"severity": "NOTICE"}) for n in range(10)]
    others = [row(f"{B}1", finding("exact_duplicate") | {"actionable": False}), row(f"{B}2", indexable=False)]
    old = snapshot(summary_of(), sound + others, [])

    def status(rows, fail_on="critical", **summary):
        new = snapshot(summary_of(**summary), rows, [])
        return diff_exit_status(Comparison(old, new), fail_on)[0]

    assert status(sound[1:]) == 0
    assert status(sound[2:]) == 4
    assert status([*sound[2:], row(f"{A}0", outcome="http_error", status=503)]) == 4
    assert status([*sound[2:], row(f"{A}0", outcome="http_error", status=410)]) == 0
    assert status([*sound[2:], row(f"{A}0", canonical_url="https://staging.test/a0")]) == 4
    assert status(sound, status="partial") == 4
    assert status([], "never", status="partial") == 0
    assert status([row(B, finding("exact_duplicate"))], status="partial") == 3


def test_what_an_unread_sitemap_or_a_failed_probe_hid_is_not_new():
    home, mirror, sitemap = f"{ORIGIN}/", "http://example.org/", f"{ORIGIN}/sitemap.xml"
    probes = [
        {"url": mirror, "variant": "scheme", "status": 301, "result": "redirect"},
        {"url": f"{ORIGIN}/nothing", "variant": "missing_page", "status": 404, "result": "not_served"},
    ]
    rows = [row(home), row(A, finding("soft_404")), row(B, finding("sitemap_not_canonical"), in_sitemap=True)]
    new = snapshot(summary_of(findings=[finding("site_mirror", site=home, examples=[[home, mirror]])]), rows, [])

    def counts(**summary):
        changes = Comparison(snapshot(summary_of(**summary), [row(home), row(A), row(B)], []), new).changes
        return sum(change.code != "lost_page" for change in changes.new), len(changes.unseen_before)

    assert counts(probes=probes) == (3, 0)
    assert counts(probes=[probe | {"status": 502} for probe in probes], unread_sitemaps=[sitemap]) == (0, 3)
