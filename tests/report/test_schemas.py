from dupcrawl.report.summary import failure_summary
from tests.support.offline import judged
from tests.support.products import SHARED, product, shop
from tests.support.schemas import errors


def test_groups_follow_their_schema():
    audit = judged(shop() | {"/a": product(20, SHARED), "/b": product(30, SHARED)})
    assert audit.groups
    assert errors("group", audit.groups) == []


def test_a_failed_audits_summary_follows_the_schema():
    assert errors("summary", [failure_summary("The host does not exist.", None, {})]) == []
