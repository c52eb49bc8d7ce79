"""What a finding shows as its proof."""

import pytest

from tests.support.offline import BLOCKED, judged
from tests.support.pages import A
from tests.support.sites import NOINDEX, canonical, page


def test_the_path_of_a_loop_ends_where_it_closes():
    audit = judged({"/x": page(A, canonical("/t")), "/t": page(A, canonical("/x"))})
    assert audit.evidence("/x", "canonical_loop")["path"] == ["/x", "/t", "/x"]


def test_the_path_of_a_long_chain_shows_ten_urls():
    audit = judged({f"/p{n}": page(A, canonical(f"/p{n + 1}")) for n in range(12)})
    assert audit.evidence("/p0", "canonical_chain")["path"] == [f"/p{n}" for n in range(10)]


@pytest.mark.parametrize(("closed", "unverified"), [("/t", None), ("/other", ["/t"])])
def test_an_unread_target_is_unverified_only_if_googlebot_may_read_it(closed, unverified):
    site = dict.fromkeys(["/x", "/y"], page(A, canonical("/t"))) | {"/t": BLOCKED}
    audit = judged(site, robots_txt=f"Disallow: {closed}")
    assert audit.evidence("/x", "exact_duplicate").get("unverified_targets") == unverified


@pytest.mark.parametrize(("head", "reason"), [("", "ok"), (NOINDEX, None)])
def test_only_a_finding_that_needed_work_is_said_to_be_accepted(head, reason):
    audit = judged({"/x": page("Soon", head)}, accept=[["/x", "thin_content", "ok"]])
    assert audit.evidence("/x", "thin_content").get("accepted_because") == reason
