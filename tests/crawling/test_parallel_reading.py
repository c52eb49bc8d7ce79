from types import SimpleNamespace

import pytest

from dupcrawl.crawling import parallel_reading


@pytest.mark.parametrize(
    ("cpu_per_page", "seconds_per_page", "pages", "pages_left", "is_short"),
    [
        (0.005, 0.025, 5_000, 100_000, False),  # a polite crawl
        (0.005, 0.005, 30, 1_000, True),
        (0.005, 0.005, 100, 50, False),  # over before another process is up
        (0.005, 0.005, 400, 1, True),  # a chain of pages, whose end is never in sight
    ],
)
def test_when_a_crawl_is_short_of_cpu(monkeypatch, cpu_per_page, seconds_per_page, pages, pages_left, is_short):
    imports = 2.0
    watch = parallel_reading.CpuWatch()
    for count in range(pages):
        clocks = SimpleNamespace(
            monotonic=lambda count=count: imports + count * seconds_per_page,
            process_time=lambda count=count: imports + count * cpu_per_page,
        )
        monkeypatch.setattr(parallel_reading, "time", clocks)
        watch.note_page(pages_left)
    assert watch.is_short_of_cpu == is_short
