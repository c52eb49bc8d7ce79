import pytest

from dupcrawl.options.table import Options
from dupcrawl.report.gate import exit_status
from dupcrawl.report.summary import Tally
from tests.support.synthetic import finding, summary_of


@pytest.mark.parametrize(
    ("typed", "complete", "partial"),
    [
        ("never", 0, 0),
        ("", 0, 0),
        ("critical", 0, 4),
        ("WARNING", 3, 3),
        ("notice", 3, 3),
        ("thin_content", 3, 3),
        ("soft_404", 0, 4),
        ("exact_duplicate", 0, 4),
        ("critical, Thin_Content", 3, 3),
        ("soft_404,warning", 3, 3),
        (["critical", "soft_404"], 0, 4),
    ],
)
def test_fail_on_takes_severities_and_codes(typed, complete, partial):
    tally = Tally()
    tally.add_findings([finding("thin_content"), finding("exact_duplicate") | {"actionable": False}])
    fail_on = Options().updated({"fail_on": typed}).fail_on
    summaries = [summary_of(counts=tally.counts([]), status=status) for status in ("complete", "partial")]
    assert [exit_status(summary, fail_on)[0] for summary in summaries] == [complete, partial]
