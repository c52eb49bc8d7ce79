"""`since=latest` on Scrapyd, whose jobs name no folder."""

from tests.end_to_end.components.test_scrapyd import scrapyd  # noqa: F401
from tests.support.nightly_site import serving_with_etags


def test_a_job_goes_by_the_one_before(scrapyd):  # noqa: F811
    with serving_with_etags() as server:
        (first,), (second,) = (
            scrapyd.audit_of(scrapyd.schedule(start=server.origin, since="latest")) for _ in range(2)
        )
    assert second.summary["reused"]["since"] == first.summary["audit"]
    assert second.summary["reused"]["not_modified"] == 32
    assert second.rows == first.rows
