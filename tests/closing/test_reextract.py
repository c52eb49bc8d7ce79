"""The template that was learned is taken out of probes as it is out of pages, or the two could not be compared."""

import pytest

from tests.support.offline import judged
from tests.support.sites import article, document, prose

NOTICE = prose("delivery", 8)


def templated(seed):
    return document(f"<div class=x1><p>{NOTICE}</p></div><div class=x2>{article(seed)}</div>")


SITE = {f"/p{n}": templated(n) for n in range(20)}


def text_of(audit):
    return audit.rows["/p0"]["extracted_content_text"]


def test_the_notice_is_known_as_template_only_from_the_other_pages():
    assert NOTICE.lower() in text_of(judged({"/p0": templated(0)}))
    assert NOTICE.lower() not in text_of(judged(SITE))


@pytest.mark.parametrize(("variant", "origin"), [("scheme", "http://shop.test"), ("www", "https://www.shop.test")])
@pytest.mark.parametrize(("seed", "codes"), [(0, ["site_mirror"]), ("another", [])])
def test_a_probe_is_compared_without_the_template(variant, origin, seed, codes):
    audit = judged(SITE, probes={f"{origin}/p0": (variant, "/p0", templated(seed))})
    assert [finding["code"] for finding in audit.site_findings] == codes
