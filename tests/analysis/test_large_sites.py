"""What must stay small, or stay right, on a site of millions of pages."""

import random
from collections import defaultdict

import numpy as np
import pytest

from dupcrawl.analysis.references import links as traced_links
from dupcrawl.analysis.references.links import FEWEST_SOURCES, TracedLinks
from dupcrawl.analysis.same_body.stock_phrases import SENTENCE, find_stock_phrases
from dupcrawl.analysis.similarity.shuffle import column_count_for
from dupcrawl.crawling.traps.memory import BloomFilter
from tests.support.audits import with_home
from tests.support.sites import article, canonical, links, page
from tests.support.synthetic import audit_offline


def test_a_bloom_filter_far_past_its_first_size_forgets_nothing_and_seldom_takes_new_for_seen():
    rng = random.Random(0)
    added, new = ([rng.getrandbits(64) for _ in range(60_000)] for _ in range(2))
    seen = BloomFilter(first_words=1024)
    taken_for_new = sum(map(seen.add, added))
    assert all(hashed in seen and not seen.add(hashed) for hashed in added)
    assert taken_for_new > 0.99 * len(added)
    assert sum(hashed in seen for hashed in new) < 0.01 * len(new)


def test_a_shuffle_of_ten_times_the_size_has_no_more_columns():
    assert column_count_for(2_500, 1_000) == 3
    assert column_count_for(10**9, 500_000) == column_count_for(10**10, 500_000)


@pytest.mark.parametrize("seed", range(3))
def test_past_the_budget_only_the_most_linked_urls_lose_sources_whatever_the_order(monkeypatch, seed):
    monkeypatch.setattr(traced_links, "LEAST_BUDGET", 0)
    urls, menu = 300, 20
    pairs = [(target, source) for source in range(urls) for target in range(menu)]
    pairs += [(target, source) for target in range(menu, urls) for source in range(3)]
    random.Random(seed).shuffle(pairs)
    traced = TracedLinks(urls)
    for part in np.array_split(np.array(pairs), 50):
        traced.add(part[:, 0], part[:, 1])
    traced.settle()
    room_for_each = (8 * urls - 3 * (urls - menu)) // menu
    assert traced.most_sources == room_for_each > FEWEST_SOURCES
    assert traced.sources(5).tolist() == list(range(room_for_each))
    assert traced.sources(menu).tolist() == [0, 1, 2]
    assert traced.counts[5] == urls


def test_links_that_are_not_named_are_still_counted_and_warned_of(monkeypatch, tmp_path):
    monkeypatch.setattr(traced_links, "LEAST_BUDGET", 0)
    monkeypatch.setattr(traced_links, "_BUDGET_PER_URL", 0)
    site = {f"/{n}": page(article(n), around=links("/0?from=menu")) for n in range(50)}
    site["/0?from=menu"] = page(article(0), canonical("/0"))
    audit = audit_offline(tmp_path, with_home(site, ["/0?from=menu"]))
    assert audit.rows["/0?from=menu"]["inlinks"] == 50
    assert audit.warns("Over 20 pages link to each of these URLs")
    assert audit.text("fixes.csv").count('\n"link"') <= 20
    steps = [step for row in audit.lines("task_urls.jsonl") for step in row["steps"] if step["places"]]
    assert [step["place_count"] for step in steps if step["url"] == "/0?from=menu"] == [50]


def test_stock_phrases_do_not_depend_on_how_the_texts_are_cut_into_parts():
    delivery_note, shared_description = 1, 2
    by_text = defaultdict(list)
    for text in range(12):
        by_text[text] += [(delivery_note, text, 80), (100 + text, text, 300)]
    for text in range(12, 15):
        by_text[text] += [(shared_description, text, 300)]
    apart = [np.array(sentences, SENTENCE) for sentences in by_text.values()]
    layout_sizes = np.full(15, 15)
    assert find_stock_phrases(apart, layout_sizes).tolist() == [delivery_note]
    assert find_stock_phrases([np.concatenate(apart)], layout_sizes).tolist() == [delivery_note]
