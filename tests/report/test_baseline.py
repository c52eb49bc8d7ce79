"""`export DIR FILE.csv`, and the audits that take its file."""

import pytest

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.cli.main import main
from dupcrawl.options.input_files import Acceptance, read_acceptances
from tests.support.generated_sites import Page, cards, generate
from tests.support.offline import judged
from tests.support.sites import article, page, prose
from tests.support.synthetic import audit_offline

SITE = {"/": page(article("home"))} | {f"/{name}": page(article(name)) for name in "abc"}


@pytest.fixture
def baseline(tmp_path):
    def export(site, **options):
        audit_offline(tmp_path, site, **options)
        assert main(["export", str(tmp_path), str(tmp_path / "accepted.csv")]) == 0
        return tmp_path / "accepted.csv"

    return export


def assert_leaves_nothing(site, accepted, out):
    out.mkdir()
    summary = audit_offline(out, site, accept=str(accepted)).summary
    assert (summary["tasks"], sum(summary["counts"]["actionable"].values())) == ([], 0)
    assert not any("matched nothing" in warning for warning in summary["warnings"])


@pytest.mark.parametrize("seed", range(4))
def test_a_generated_site_is_left_with_no_task_and_no_unmatched_entry(baseline, tmp_path, seed):
    site = generate(seed).replies()
    assert_leaves_nothing(site, baseline(site), tmp_path / "next")


def test_a_task_that_rests_on_no_finding_is_accepted_too(baseline, tmp_path):
    archives = {
        f"/tag/{tag}": Page(tag, cards(f"/{name}" for name in names)).html()
        for tag, names in {"red": "ab", "green": "cd", "blue": "ef", "pink": "gh", "grey": "ij", "tan": "kl"}.items()
    }
    site = archives | {f"/{name}": Page(name, f"<p>{prose(name)}</p>").html() for name in "abcdefghijkl"}
    row = judged(site).rows["/tag/red"]
    assert (len(row["task_ids"]), row["findings"]) == (1, [])
    assert_leaves_nothing(site, baseline(site), tmp_path / "next")


def test_it_names_each_copy_once_and_a_later_copy_of_the_same_text_shows(baseline, tmp_path):
    site = SITE | {"/a*,copy": page(article("a")), "/b-near": page(f"{article('b')}<p>One more line.</p>")}
    site = {path: html.replace("<title>Page", f"<title>{path}") for path, html in site.items()}
    accepted = baseline(site)
    assert accepted.read_text().splitlines() == [
        "pattern,code,reason",
        '"/a%2A,copy",exact_duplicate,baseline: repeats /a',
        "/b-near,near_duplicate,baseline: repeats /b",
    ]
    assert_leaves_nothing(site, accepted, tmp_path / "next")
    later = judged(site | {"/another,copy": page(article("a"))}, accept=str(accepted))
    assert later.state("/another,copy", "exact_duplicate") == "actionable"


def test_accepted_copies_do_not_come_back_as_shared_content():
    both = article("a") + article("b")
    site = SITE | {"/both": page(both), "/both-too": page(both), "/both-near": page(f"{both}<p>One more line.</p>")}
    assert judged(SITE | {"/both": page(both)}).state("/both", "shared_content") == "actionable"
    audit = judged(site, accept=[["/both*", "exact_duplicate", "meant"], ["/both*", "near_duplicate", "meant"]])
    assert {audit.state(path, "shared_content") for path in ("/both", "/both-too", "/both-near")} == {"absent"}


def test_what_was_accepted_before_keeps_its_reason(baseline):
    site = SITE | {"/print/a": page(article("a"))}
    entries = read_acceptances(str(baseline(site, accept=[["/print/*", "exact_duplicate", "for the shop floor"]])))
    assert [entry for entry in entries if entry.code == "exact_duplicate"] == [
        ("/print/a", "exact_duplicate", "for the shop floor")
    ]


def test_a_site_without_findings_has_an_empty_baseline_that_can_be_read(baseline):
    assert read_acceptances(str(baseline({"/": SITE["/"]}))) == ()


def test_entries_without_a_wildcard_match_one_url_under_any_escaping():
    entries = [Acceptance(pattern, "thin_content", pattern) for pattern in ("/café", "/%E9", "https://b.test/x", "/y")]
    accepted = Accepted(entries)
    urls = ["a.test/caf%C3%A9", "a.test/%E9", "a.test/%E8", "a.test/x", "b.test/x", "a.test/y?z"]
    reasons = [accepted.reason(f"https://{url}", "thin_content") for url in urls]
    assert reasons == ["/café", "/%E9", None, None, "https://b.test/x", None]
    assert accepted.unused == {entries[-1]}
