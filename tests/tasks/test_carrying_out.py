"""On sites that nobody wrote by hand, the plan is consistent, does no harm, and ends where it said.

`PLAN_SEEDS=2000 pytest tests/tasks/test_carrying_out.py` tries more of them.
"""

import os
import random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.generated_sites import GeneratedSite, Page, generate
from tests.support.plan_checks import harm, left_undone, plan_faults
from tests.support.sites import Reply, prose, redirect

SEEDS = range(int(os.environ.get("PLAN_SEEDS", 30)))


def assert_carried_out_as_planned(site):
    before = site.audit()
    assert plan_faults(before) == []
    after = site.after(before.fixes).audit()
    assert [*harm(before, after), *left_undone(before, after)] == []
    assert before.forecast[1] == after.outcome
    return before


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_site(seed):
    site = generate(seed)
    before = assert_carried_out_as_planned(site)
    if len(before.tasks) > 3:
        first = {task["task_id"] for task in before.tasks[:3]}
        assert before.forecast[0] == site.after(fix for fix in before.fixes if fix["task_id"] in first).audit().outcome


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 5])
def test_the_tasks_do_not_move_when_related_links_are_shuffled(seed):
    def serious_changes(audit):
        serious = {task["task_id"] for task in audit.tasks if task["severity"] != "NOTICE"}
        fixes = (fix for fix in audit.fixes if fix["task_id"] in serious and fix["action"] != "link")
        return {(fix["url"], fix["action"], fix["target"], fix["task_id"]) for fix in fixes}

    site, dice = generate(seed), random.Random(seed)
    shuffled = site.copy()
    for page in shuffled.pages.values():
        if isinstance(page, Page):
            page.links += dice.sample([path for path in site.pages if "/product/" in path or "/item/" in path], 1)
    assert serious_changes(shuffled.audit()) == serious_changes(site.audit())


PATHS = ["/a", "/a/", "/a/index.html", "/a?ref=1", "/print/a", "/b", "/b/", "/print/b", "/de/a", "/de/a?ref=1"]
paths = st.sampled_from(PATHS)
pages = st.builds(
    Page,
    heading=st.just("Notes"),
    content=st.sampled_from(
        [f"<p>{text}</p>" for text in (*[prose("a")] * 3, prose("a") + " Now in green.", prose("b"))]
    ),
    canonical=st.none() | paths,
    noindex=st.sampled_from([False] * 7 + [True]),
    hreflangs=st.sampled_from([{}, {}, {"en": "/a/", "de": "/de/a"}]),
)
replies = st.one_of(pages, pages, pages, pages, paths.map(redirect), st.just(Reply(status=404)))
tangles = st.fixed_dictionaries(dict.fromkeys(PATHS, replies) | {"/": st.just(Page("Home", f"<p>{prose('c')}</p>"))})


@settings(max_examples=2 * len(SEEDS), phases=[Phase.generate])
@given(tangles, st.sets(paths))
def test_any_tangle_of_canonicals_redirects_and_hreflang(pages, sitemap):
    assert_carried_out_as_planned(GeneratedSite(pages, sitemap))
