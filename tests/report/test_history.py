from datetime import UTC, datetime, timedelta

import pytest

from dupcrawl.finished_audits.site_history import Figures, direction
from dupcrawl.report.history import Past, followed_by, task_changes, task_list
from dupcrawl.urls import key_of
from tests.support.synthetic import summary_of


def listed(tasks, unanswered=""):
    """A task is its severity's initial and a number; each letter is a URL, and all repeat `o`."""
    severities = {"C": "CRITICAL", "N": "NOTICE"}
    rows = [{"task_id": name, "title": name, "severity": severities[name[0]]} for name in tasks]
    urls = [(name, url, "o") for name, letters in tasks.items() for url in letters]
    return task_list(rows, urls, list(map(key_of, unanswered)))


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        (listed({"C1": "ab"}), listed({"C1": "ab"}), []),
        (listed({"C1": "ab"}), listed({"N1": "c"}), [("N1", "new", 1, 0), ("C1", "gone", 0, 2)]),
        (listed({"C1": "ab"}), listed({"C1": "bc"}), [("C1", "grown", 1, 1)]),
        (listed({"C1": "ab"}), listed({"C2": "ab"}), []),
        (listed({"C1": "ab"}), listed({"C2": "a"}), [("C1", "shrunk", 0, 1)]),
        (listed({"C1": "a"}), listed({"C2": "ab"}), [("C2", "grown", 1, 0)]),
        (listed({"N1": "a"}), listed({"C1": "a"}), [("C1", "new", 1, 0)]),
        (listed({"C1": "a"}), listed({"C1": "a", "C2": "a"}), [("C2", "new", 1, 0)]),
        (listed({"C1": ""}), listed({"C2": ""}), [("C2", "new", 0, 0), ("C1", "gone", 0, 0)]),
        (listed({"C1": "ab"}), listed({"C1": "a"}, unanswered="b"), []),
        (listed({"C1": "ab"}), listed({}, unanswered="o"), []),
        (listed({}, unanswered="o"), listed({"C1": "ab"}), []),
    ],
)
def test_task_changes(before, now, expected):
    changes = task_changes(before, now, is_whole=True)
    assert [(task["task_id"], task["trend"], task["added"], task["resolved"]) for task in changes] == expected


def test_a_copy_that_changed_places_with_its_original_is_no_change():
    row = {"task_id": "C1", "title": "C1", "severity": "CRITICAL"}
    before, now = (
        task_list([row], [("C1", url, kept) for url in urls], []) for urls, kept in (("ab", "o"), ("ob", "a"))
    )
    assert task_changes(before, now, is_whole=True) == []


def test_a_partial_audit_resolves_nothing():
    (change,) = task_changes(listed({"C1": "ab", "C2": "d"}), listed({"C1": "c"}), is_whole=False)
    assert (change["trend"], change["added"], change["resolved"]) == ("grown", 1, 0)


def test_ninety_audits_are_kept_and_a_task_remembers_longer():
    past, days = Past(audits=[], first_seen={}, last=None), [datetime(2026, 1, 1, tzinfo=UTC)]
    for number in range(100):
        tasks = [{"task_id": "old"}] + [{"task_id": "back"}] * (number != 95)
        past = followed_by(past, summary_of(audit=str(number), tasks=tasks), days[-1])
        days.append(days[-1] + timedelta(days=1))
    assert [int(row["audit"]) for row in past["audits"]] == list(range(10, 100))
    assert past["first_seen"] == {"old": days[0].isoformat(), "back": days[96].isoformat()}


def test_fewer_duplicates_with_more_critical_findings_are_not_better():
    assert direction(Figures(100, 10, 0), Figures(100, 0, 1)) == "mixed"
