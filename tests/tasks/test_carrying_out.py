"""Whoever makes just the listed changes, on any site, raises no new finding above NOTICE and loses no page."""

import re

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.offline import ORIGIN, judged
from tests.support.pages import NEARLY_A, A, B, C
from tests.support.sites import NOINDEX, Reply, canonical, page, redirect

PATHS = ["/a", "/a/", "/a/index.html", "/a?ref=1", "/print/a", "/b", "/b/", "/print/b", "/de/a", "/de/a?ref=1"]
paths = st.sampled_from(PATHS)
pages = st.builds(
    lambda text, target, is_hidden, hreflang: page(
        text, (canonical(target) if target else "") + NOINDEX * is_hidden + hreflang
    ),
    st.sampled_from([A, A, A, NEARLY_A, B]),
    st.none() | paths,
    st.sampled_from([False] * 7 + [True]),
    st.sampled_from(
        [
            "",
            "",
            "".join(
                f'<link rel="alternate" hreflang="{code}" href="{ORIGIN}{path}">'
                for code, path in (("en", "/a/"), ("de", "/de/a"))
            ),
        ]
    ),
)
replies = st.one_of(pages, pages, pages, pages, paths.map(redirect), st.just(Reply(status=404)))
sites = st.fixed_dictionaries(dict.fromkeys(PATHS, replies) | {"/": st.just(page(C))})


def carried_out(site, sitemap, fixes):
    site, sitemap = dict(site), set(sitemap)
    for fix in fixes:
        action, url, target, holder = fix["action"], fix["url"], fix["target"], fix["on_page"]
        if action == "redirect":
            site[url] = redirect(target)
        elif action == "sitemap":
            sitemap = sitemap - {url} | {target} - {None}
        elif action == "canonical" and isinstance(site[url], str):
            site[url] = re.sub('<link rel="canonical"[^>]*>', "", site[url]).replace(
                "<head>", f"<head>{canonical(target)}"
            )
        elif action == "hreflang" and isinstance(site[holder], str):
            link = rf'(<link rel="alternate" hreflang="\w+" href="){re.escape(ORIGIN + url)}">'
            site[holder] = re.sub(link, rf'\1{ORIGIN}{target}">' if target else "", site[holder])
    return site, sorted(sitemap)


def loud(audit):
    return {
        (path, finding["code"])
        for path, row in audit.rows.items()
        for finding in row["findings"]
        if finding["actionable"] and finding["severity"] != "NOTICE"
    }


def texts(audit):
    return {row["exact_content_fingerprint"] for row in audit.rows.values()} - {None}


@settings(max_examples=100, phases=[Phase.generate])
@given(sites, st.sets(paths))
def test_carrying_out_every_fix_does_no_harm(site, sitemap):
    before = judged(site, sitemap=sorted(sitemap))
    after = judged(*carried_out(site, sitemap, before.fixes))

    assert texts(after) == texts(before)
    assert not {(path, code) for path, code in loud(after) if code.startswith(("canonical_", "sitemap_"))}
    joined = {fix["url"] for fix in before.fixes if fix["action"] == "canonical" and fix["cause"] == "different_path"}
    assert not {(path, "exact_duplicate") for path in joined} & loud(after)

    assert {task["task_id"] for task in before.tasks} == {fix["task_id"] for fix in before.fixes}
    for path, _ in loud(before):
        row = before.rows[path]
        assert row["task_ids"] or row["preferred_url"] in (path, row["canonical_url"]) or not row["indexable"]
