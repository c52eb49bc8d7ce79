"""What a second night may take over from the first."""

import shutil
from datetime import UTC, datetime

import pytest

from dupcrawl.crawling.nightly.earlier_audit import is_unchanged
from dupcrawl.crawling.nightly.stored_pages import updated
from dupcrawl.crawling.nightly.trust import draw_sample
from dupcrawl.errors import ArgumentError
from dupcrawl.run.job import Job
from tests.fixtures.write_stores import ORIGIN
from tests.support.released_stores import unpack


def test_the_sample_has_a_page_of_each_layout_and_folder():
    layouts = {f"{ORIGIN}/blog/{n}": "post" for n in range(2_000)}
    rare = {f"{ORIGIN}/shop/a": "post", f"{ORIGIN}/blog/gallery": "gallery"}
    urls, size = draw_sample(layouts | rare, max_pages=10_000, seed=1)
    assert size == 23
    assert set(urls[:size]) > set(rare)


@pytest.mark.parametrize(
    ("name", "value", "is_reusable"),
    [
        ("X-Robots-Tag", "noindex", False),
        ("X-Robots-Tag", "max-image-preview:large", True),
        ("Link", "</b>; rel=canonical", False),
        ("Link", "</de>; rel=alternate; hreflang=de", False),
        ("Link", "</a.css>; rel=preload", True),
        ("Refresh", "0; url=/b", False),
    ],
)
def test_a_304_must_repeat_the_headers_that_a_row_rests_on(name, value, is_reusable):
    stored = {name: [value]}
    assert updated(f"{ORIGIN}/a", stored, {}) == (stored if is_reusable else None)
    assert updated(f"{ORIGIN}/a", stored, stored) == stored


def test_an_audit_of_the_first_release_gives_a_full_crawl_and_stays_as_it_is(tmp_path, out):
    earlier = unpack("sqlite-complete", tmp_path).out
    before = {file: file.read_bytes() for file in earlier.iterdir()}
    job = Job()
    job.open({"start": ORIGIN, "since": earlier, "out": out}, None)
    assert job.earlier is None
    assert "has no validators" in job.frontier.pages.notes("warning")[0].subject
    assert {file: file.read_bytes() for file in earlier.iterdir()} == before


@pytest.mark.parametrize(
    ("since", "words"),
    [("gone", "no earlier audit"), ("cut", "is damaged"), ("audit", "of another site"), ("", "needs since")],
)
def test_a_refusal_changes_nothing_on_disk(tmp_path, monkeypatch, since, words):
    monkeypatch.chdir(tmp_path)
    store = shutil.copytree(unpack("sqlite-complete", tmp_path).out, tmp_path / "cut") / "crawl.sqlite"
    store.write_bytes(store.read_bytes()[:5000])
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(ArgumentError, match=words):
        Job().open({"start": "https://another.test/", "since": since, "trust_sitemap": 1}, None)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_bare_date_on_the_day_of_the_earlier_audit_says_nothing():
    audited_at = datetime(2024, 5, 2, 3, tzinfo=UTC)
    lastmods = ("2024-04-30", "2024-05-01", "2024-05", "2024-05-01T10:00Z")
    assert [is_unchanged(day, day, audited_at) for day in lastmods] == [True, False, False, True]
