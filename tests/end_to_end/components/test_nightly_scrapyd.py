"""`since=latest` on Scrapyd, whose jobs name no folder."""

from tests.end_to_end.components.test_scrapyd import scrapyd  # noqa: F401
from tests.end_to_end.crawling.test_nightly import server  # noqa: F401


def test_a_job_goes_by_the_one_before(scrapyd, server):  # noqa: F811
    (first,), (second,) = (scrapyd.audit_of(scrapyd.schedule(start=server.origin, since="latest")) for _ in range(2))
    assert second.summary["reused"]["since"] == first.summary["audit"]
    assert second.summary["reused"]["not_modified"] == 32
    assert second.rows == first.rows
