"""Every URL's and group's view of generated sites agrees with the rows, the fixes and the tasks.

`STORY_SEEDS=100 pytest tests/end_to_end/report/test_one_story.py` tries more of them.
"""

import csv
import json
import os
from urllib.parse import unquote

import pytest

from dupcrawl.closing.load import load_site
from dupcrawl.finished_audits.fates import read_fate
from dupcrawl.finished_audits.opening import open_finished
from dupcrawl.options.table import Options
from tests.support.generated_sites import generate
from tests.support.offline import ORIGIN
from tests.support.synthetic import audit_offline

SEEDS = range(int(os.environ.get("STORY_SEEDS", 5)))
# Draws the views without laying them out, and reads them as they stand in the document.
_READ_ALL = """() => {
    const drawn = (view) => make("div", {}, view);
    const linked = (scope, key) =>
        [...scope.querySelectorAll(`a[href^='#${key}=']`)].map((link) => link.hash.slice(key.length + 2));
    const readUrl = (view) => ({
        fate: view.querySelector(".fate").textContent,
        target: linked(view.querySelector(".fate"), "url")[0],
        label: view.querySelector(".dot")?.textContent,
        tasks: [...view.querySelectorAll(".brief")].flatMap((brief) => linked(brief, "task")),
    });
    function readGroup(view) {
        view.querySelector(".listing").showForPrint();
        const members = [...view.querySelector(".listing").querySelectorAll("tbody tr")].map((row) => ({
            url: linked(row, "url")[0],
            label: row.cells[2].querySelector(".line").firstChild.textContent,
            tasks: linked(row, "task"),
        }));
        const [term, keep] = view.querySelector(".facts").children;
        const badge = view.querySelector(".marks .badge").textContent;
        return {term: term.textContent, keep: linked(keep, "url")[0], badge, members};
    }
    return [
        Object.fromEntries(allUrls().map((n) => [wholeUrl(n), readUrl(drawn(urlView({url: wholeUrl(n)})))])),
        Object.fromEntries(audit.groups.map(({id}) => [id, readGroup(drawn(groupView({group: id})))])),
    ];
}"""
# By the action in fixes.csv: words of the URL's view, and its label in a group.
_GOING = {
    "redirect": ("should redirect to", "Redirect"),
    "canonical": ("should name", "Canonical to another URL"),
    "noindex": ("should leave search results", "Noindex"),
    "remove": ("should answer 404", "Remove"),
}


class Story:
    """What an audit's files say."""

    def __init__(self, audit):
        def lines(name):
            return map(json.loads, (audit.out / name).read_text().splitlines())

        self.rows = {row["page_url"]: row for row in lines("pages.jsonl")}
        self.groups = {group["cluster_id"]: group for group in lines("clusters.jsonl")}
        self.groups |= {group["group_id"]: group for group in lines("groups.jsonl")}
        with (audit.out / "fixes.csv").open() as file:
            fixes = list(csv.DictReader(file))
        self.going = {fix["url"]: fix for fix in fixes if fix["action"] in _GOING and fix["target"] != fix["url"]}
        self.mended = {fix["url"] for fix in fixes if fix["action"] == "canonical" and fix["target"] == fix["url"]}
        advised = (fix for fix in fixes if fix["action"] == "advice" and fix["target"] and fix["task_id"])
        self.giving_way = {fix["url"] for fix in advised if fix["task_id"] in self.rows[fix["url"]]["task_ids"]}

    def is_in_search(self, url):
        row = self.rows[url]
        names_itself = url in self.mended or row["canonical_url"] in (None, url)
        return row["indexable"] and names_itself and url not in self.going


def check_url(url, shown, story):
    row, fix, fate = story.rows[url], story.going.get(url), shown["fate"]
    assert set(row["task_ids"]) <= set(shown["tasks"])
    assert not (shown["tasks"] and "No task" in fate)
    assert ("should" in fate) == bool(fix)
    if fix:
        assert _GOING[fix["action"]][0] in fate
        assert unquote(shown["target"] or "") == fix["target"]
    elif story.is_in_search(url):
        assert "stays" in fate or "is kept" in fate
        assert ("decides" in fate) >= (url in story.giving_way)
        assert "is kept" in fate or "decides" in fate or row["preferred_url"] != url
    else:
        assert "is kept" not in fate
    if shown["label"] == "Unique":
        assert not any(row[key] for key in ("duplicate_cluster_id", "near_duplicate_cluster_id", "rewritten_group_id"))


def check_group(group, shown, urls, story):
    assert sorted(unquote(member["url"]) for member in shown["members"]) == sorted(group["urls"])
    assert (shown["badge"] != "Dealt with") == group["actionable"]
    keep = unquote(shown["keep"] or "")
    assert keep not in story.going
    if keep or (group["preferred_url"] in story.rows and story.is_in_search(group["preferred_url"])):
        assert keep == group["preferred_url"]
        assert (shown["term"] == "Keep for now") == ("decides" in urls[keep]["fate"])
    for member in shown["members"]:
        url = unquote(member["url"])
        assert member["tasks"] == urls[url]["tasks"]
        if url in story.going:
            assert member["label"] == _GOING[story.going[url]["action"]][1]
        if member["label"] == "Keep":
            assert story.is_in_search(url)
            assert url not in story.giving_way


@pytest.mark.parametrize("seed", SEEDS)
def test_no_view_disagrees_with_the_rows_or_the_tasks(view, tmp_path, seed):
    site = generate(seed)
    audit = audit_offline(tmp_path, site.replies(), sitemap=sorted(site.sitemap))
    urls, groups = view(audit).evaluate(_READ_ALL)
    story = Story(audit)
    assert (urls.keys(), groups.keys()) == (story.rows.keys(), story.groups.keys())
    for url, shown in urls.items():
        check_url(url, shown, story)
    for group_id, shown in groups.items():
        check_group(story.groups[group_id], shown, urls, story)

    with open_finished(str(tmp_path), None, {}, print) as finished:
        crawled, _ = load_site(finished.store, Options())
    for url, row in story.rows.items():
        explained = read_fate(tmp_path, row, crawled).sentence.replace(f"{ORIGIN}/", "/")
        assert urls[url]["fate"].replace(" (home page)", "").startswith(explained)
