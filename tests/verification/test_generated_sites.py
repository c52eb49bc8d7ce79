"""On sites that nobody wrote by hand, nothing is done before the plan is carried out, and all but advice after.

`VERIFY_SEEDS=200 pytest tests/verification/test_generated_sites.py` tries more of them.
"""

import csv
import os

import pytest

from tests.support.generated_sites import generate
from tests.support.sites import Reply, sitemap
from tests.support.without_http import audit, verified


def replies(site):
    return site.replies() | {"/sitemap.xml": Reply(sitemap(*sorted(site.sitemap)), type="application/xml")}


def states(results):
    return {
        (result["title"], example["url"], example["reason"]): example["state"]
        for result in results
        for example in result["examples"]
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("VERIFY_SEEDS", 3))))
def test_a_generated_site(seed, out):
    site = generate(seed)
    audited = audit(replies(site), out)
    tasks = audited.summary["tasks"]

    untouched = verified(audited, replies(site)).results
    assert {example: state for example, state in states(untouched).items() if state != "open"} == {}
    assert [result["open"] for result in untouched] == [task["urls"] for task in tasks]

    rows = csv.DictReader(audited.text("fixes.csv").splitlines())
    mended = site.after({name: value or None for name, value in row.items()} for row in rows)
    # The links in a list's cards are part of its text, which `after` leaves alone.
    made = [task["task_id"] for task in tasks if task["change"] not in ("advice", "link")]
    carried_out = verified(audited, replies(mended), *made).results if made else []
    assert {example: state for example, state in states(carried_out).items() if state != "done"} == {}
