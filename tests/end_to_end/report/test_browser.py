"""The report's views, their addresses, and the ways between them."""

import re
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from dupcrawl.cli.main import main
from tests.end_to_end.report.browsing import go, rows, url_address, walk
from tests.end_to_end.report.unchecked import unchecked_in
from tests.support.audits import Audit, audited, dupcrawl
from tests.support.generated_sites import Page, cards
from tests.support.hostile_text import HOSTILE_PATH, HOSTILE_TITLE
from tests.support.offline import ORIGIN
from tests.support.pages import linking
from tests.support.sites import NOINDEX, Reply, article, page, prose
from tests.support.synthetic import audit_offline

PHONE = {"viewport": {"width": 360, "height": 700}, "color_scheme": "dark"}


def task_of(audit, cause):
    return next(task for task in audit.summary["tasks"] if task["cause"] == cause)


def total(tab):
    return tab.locator("#drawn [role=status]").first


@pytest.mark.parametrize("name", ["demo", "partial", "two_sites", "mirrored", "varied"])
def test_every_link_leads_to_a_view_and_every_count_equals_its_list(view, request, name):
    audit = Audit(request.getfixturevalue(name).out)
    places = walk(view(audit), most=2, every_count=True)

    for address, place in places.items():
        assert "no such" not in place["heading"], address
        assert place["rows"] == (place["total"] or 0), address
        assert set(place["counts"]) <= {place["total"]}, address
    for task in audit.summary["tasks"]:
        if task["urls"]:
            place = places[f"#task={task['task_id']}"]
            assert (place["heading"], place["rows"]) == (task["title"], task["urls"])
    assert places["#view=urls"]["rows"] == len(audit.rows)
    assert places["#view=groups"]["rows"] == len(audit.clusters) + len(audit.lines("groups.jsonl"))
    assert sum(bool(place["counts"]) for place in places.values()) > 5


def test_each_kind_of_address_opens_its_view_from_the_file(view, demo):
    task, cluster = demo.summary["tasks"][0], demo.cluster("/about")
    for address, heading in {
        f"#task={task['task_id']}": task["title"],
        f"#group={cluster['cluster_id']}": "About the shop | Ferry Steps Tea",
        url_address(f"{demo.origin}/tea/assam/?ref=offers"): "Assam second flush | Ferry Steps Tea",
        "#task=gone": "This audit has no such task",
    }.items():
        expect(view(demo, address).locator("h1:visible")).to_have_text(heading)


def test_the_first_screen_needs_no_script_and_has_the_verdict_and_three_tasks(browser, demo):
    tab = browser.new_page(viewport={"width": 1280, "height": 720}, java_script_enabled=False)
    tab.goto((demo.out / "report.html").as_uri())
    expect(tab.locator("#verdict .badge")).to_have_text("Needs fixing")
    expect(tab.locator("h1:visible")).to_contain_text("23 of 31 pages")
    first = demo.summary["tasks"][:3]
    expect(tab.locator(".cards h3")).to_contain_text([task["title"] for task in first])
    expect(tab.locator(".cards .badge")).to_have_text([task["severity"].capitalize() for task in first])
    expect(tab.locator(".cards h3").last).to_be_in_viewport(ratio=1)
    expect(tab.locator(".example").first).to_have_text(re.compile(r"Example/tea/assam/\?ref=offers\s*Keep/tea/assam/"))
    expect(tab.locator("#partial")).to_have_count(0)
    left = [
        after["exact"] + after["near"]
        for after in (demo.summary["counts"]["classes"], *demo.summary["forecast"].values())
    ]
    expect(tab.locator("#forecast b")).to_have_text(list(map(str, left)))
    expect(tab.locator("#forecast")).to_be_in_viewport(ratio=1)
    expect(tab.locator(".cards h3 .path").first).to_have_text("?ref")
    expect(tab.locator("#notation")).to_be_visible()
    tab.close()


def test_back_returns_to_the_filters_the_page_and_the_place(view, varied):
    tab = view(varied)
    tab.get_by_role("link", name="URLs", exact=True).click()
    tab.get_by_label("URL or title", exact=True).fill("towns")
    tab.locator("select[name=class]").select_option("near")
    tab.get_by_role("button", name="Next").click()
    link = tab.locator("#drawn tbody .url").last
    link.scroll_into_view_if_needed()
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    listed, position = rows(tab), tab.evaluate("scrollY")
    assert (len(listed), position > 0) == (10, True)
    link.click()
    expect(tab.locator(".address")).to_contain_text("/towns/t9")
    tab.go_back()
    expect(total(tab)).to_have_text("60 URLs · URL or title: “towns” · Text: Near duplicates")
    expect(tab.get_by_label("URL or title", exact=True)).to_have_value("towns")
    assert (rows(tab), tab.evaluate("scrollY")) == (listed, position)
    tab.go_back()
    expect(tab.locator("#verdict")).to_be_visible()


def test_groups_begin_with_the_critical_and_sort_by_a_heading(view, varied):
    tab = view(varied, "#view=groups")
    assert rows(tab)[0][1] == "Critical Exact duplicates"
    for size in ("60 URLs", "2 URLs"):
        tab.get_by_role("button", name="Size").click()
        assert rows(tab)[0][3] == size
    tab.reload()
    expect(tab.locator("th[aria-sort=ascending]")).to_have_text("Size")


def test_a_task_shows_its_disallow_lines_and_a_404_the_pages_that_link_to_it(view, tmp_path):
    items = [f"/product/{name}" for name in ("axe", "saw", "rake")]
    site = {path: page(article(path)) for path in items} | {"/gone": Reply(status=404), "/post": linking("/gone")}
    for query, shown in {"": items, "?sort=price": items[::-1], "?color=red": items[:2]}.items():
        site[f"/shop{query}"] = Page("Shop", cards(shown)).html()
    audit = audit_offline(tmp_path, site)
    task = next(task for task in audit.summary["tasks"] if task["disallow"])
    tab = view(audit, f"#task={task['task_id']}")
    assert tab.inner_text("#drawn pre").splitlines() == [f"Disallow: {pattern}" for pattern in task["disallow"]]
    go(tab, url_address(f"{ORIGIN}/gone"))
    expect(tab.locator("section", has_text="Pages that link to it").get_by_role("link")).to_have_text(["/post"])


def test_a_sitemap_is_linked_to_on_the_site_and_is_not_called_unchecked(view, tmp_path):
    site = {"/a": page(article("a")), "/hidden": page(article("hidden"), NOINDEX)}
    audit = audit_offline(tmp_path, site, sitemap=["/hidden"])
    tab = view(audit, url_address(f"{ORIGIN}/hidden"))
    expect(tab.locator(".brief .url")).to_have_attribute("href", f"{ORIGIN}/sitemap.xml")
    expect(tab.locator("#drawn")).to_contain_text("The URL: is noindex")
    go(tab, url_address("/sitemap.xml"))
    expect(tab.locator(".fate")).to_contain_text("It is a sitemap")


def test_a_group_of_filtered_lists_says_that_its_url_to_keep_is_elsewhere(view, tmp_path):
    items = [f"/product/{number}" for number in range(33)]
    site = {path: page(article(path)) for path in items}
    lists = {"/shop": items[:22], "/sale": [*items[:11], *items[22:]]}
    lists |= {"/shop?color=red": items[:10], "/sale?color=red": items[:11]}
    site |= {path: Page("Shop", cards(shown)).html() for path, shown in lists.items()}
    audit = audit_offline(tmp_path, site)
    tab = view(audit, "#view=groups")
    assert re.search(r"Such as /\w+\?color=red Keep /\w+$", rows(tab)[0][0])
    go(tab, f"#group={audit.cluster('/shop?color=red', 'near')['cluster_id']}")
    expect(tab.locator("#drawn .facts .under")).to_have_text(
        "It is not itself in this group. Some of these URLs give way to another page, which their row names."
    )


def test_a_task_says_what_to_do_on_each_url_and_copies_them_all(view, varied):
    task = task_of(varied, "similar_pages")
    tab = view(varied, f"#task={task['task_id']}", permissions=["clipboard-read", "clipboard-write"])
    assert rows(tab)[0][0].startswith("/towns/t30 ")  # the most clicked, after the one to keep
    assert rows(tab)[0][1:] == ["/towns/t7 See the group of 60", "40"]
    assert tab.inner_text("#drawn").count("On each URL: Give this page facts of its own") == 1
    tab.get_by_role("button", name="Copy URLs").click()
    expect(tab.get_by_role("button", name="Copied")).to_be_visible()
    lines = tab.evaluate("navigator.clipboard.readText()").splitlines()
    assert (len(lines), lines[0]) == (59, f"{ORIGIN}/towns/t30")
    tab.get_by_role("button", name="Copy with the URLs to keep").click()
    expect(tab.get_by_role("button", name="Copy with")).to_have_count(0)
    assert tab.evaluate("navigator.clipboard.readText()").startswith(f"{ORIGIN}/towns/t30\t{ORIGIN}/towns/t7\n")


def test_a_group_says_which_members_are_right_and_whose_canonical_is_broken(view, varied):
    tab = view(varied, f"#group={varied.cluster('/kettle')['cluster_id']}")
    members = {url.split()[0]: (today, to_do) for url, today, to_do, *_ in rows(tab)}
    assert members["/kettle"][1].startswith("Keep")
    assert members["/kettle-right"][1].startswith("Has a canonical")
    assert members["/kettle-hidden"] == ("No canonical Noindex", "Is noindex")
    assert members["/kettle-broken"][0] == "Canonical: /down Canonical is broken"
    assert members["/kettle-broken"][1].endswith("If they are one thing, name the URL to keep as its canonical.")


def test_a_url_is_found_however_it_is_pasted(view, varied):
    tab = view(varied)
    for pasted in (
        f"{ORIGIN}/caf%C3%A9/a%20b?x=1&y=a+b#reviews",
        " https://SHOP.test/café/a b?x=1&y=a+b ",
        "shop.test/caf%c3%a9/a%20b?x=1&y=a+b",
        "/café/a%20b?x=1&y=a+b",
    ):
        go(tab, "#")
        tab.get_by_label("Find a URL or title").fill(pasted)
        tab.keyboard.press("Enter")
        expect(tab.locator("h1:visible")).to_have_text("Coffee")
    go(tab, "#view=groups")
    tab.get_by_label("URL or title", exact=True).fill(f"{ORIGIN}/towns/t%35%39#top")
    expect(total(tab)).to_contain_text("1 group ")


def test_a_url_that_was_not_read_never_reads_as_fine(view, varied):
    tab = view(varied, "#view=urls&is=failed")
    assert [row[:2] for row in rows(tab)] == [["/down", "Error 500"], ["/silent", "No answer"]]
    for path, words in {
        "/down": "Error 500",
        "/closed": "Blocked by robots.txt",
        "/old": "Redirects (301) to /kettle",
        "/Kettle/": "This URL was not checked",
    }.items():
        go(tab, url_address(ORIGIN + path))
        expect(tab.locator("#drawn")).to_contain_text(words)
    assert rows(tab)[0][0].startswith("/kettle ")


def table_in(tab, section):
    cells = "rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent.replace(/\\s+/g, ' ').trim()))"
    return {name: figures for name, *figures in tab.locator(f"#{section} tbody tr").evaluate_all(cells)}


def test_the_tables_count_by_pattern_parameter_version_and_language(view, varied):
    tab = view(varied)
    farm, titles = (
        varied.summary["tasks"].index(task_of(varied, cause)) + 1 for cause in ("similar_pages", "duplicate_title")
    )
    policy = f"Write or decide: 59 · Task {farm}Write titles: 1 · Task {titles}"
    assert table_in(tab, "patterns")["/towns/*"] == ["60", "60", "60", "940", policy]
    assert table_in(tab, "parameters")["?x"] == ["1", "1", "0", "0", "No change"]
    # URLs, indexable, duplicated, its share, untranslated, clicks
    assert table_in(tab, "breakdown")["1.0"] == ["3", "3", "3", "100%", "0", "0"]
    untranslated = str(task_of(varied, "other_language")["urls"])
    assert table_in(tab, "breakdown")["fr"] == ["3", "3", "2", "67%", untranslated, "0"]


def test_a_partial_audit_says_what_stopped_it_and_what_was_left_out(view, partial):
    tab = view(partial)
    expect(tab.locator("#overview > :first-child")).to_contain_text("stopped at its limit of 6 URLs")
    expect(tab.locator("#verdict")).to_contain_text("1 URL left out: 1 by deny")
    assert "resume=1" not in tab.locator("main").text_content()
    expect(tab.locator("#partial-reminder")).to_be_hidden()
    tab.locator("#partial li a").first.click()
    expect(tab.locator(".fate")).to_contain_text("stopped before its turn")
    go(tab, f"#task={partial.summary['tasks'][0]['task_id']}")
    expect(tab.locator("#partial-reminder")).to_be_visible()
    for path, reason in unchecked_in(partial).items():
        tab.get_by_label("Find a URL or title").fill(path)
        tab.keyboard.press("Enter")
        expect(tab.locator(".fate")).to_contain_text(reason)


def test_the_report_is_dated_by_its_crawl_and_not_by_a_later_analysis(view, tmp_path):
    audit = audit_offline(tmp_path, {"/a": page(article("a"))})
    with closing(sqlite3.connect(audit.out / "crawl.sqlite")) as database, database:
        database.execute("UPDATE audits SET started_at = '2021-03-04 12:00:00'")
    assert main(["analyze", str(audit.out)]) == 0
    expect(view(audit).locator(".masthead")).to_contain_text("4 March 2021")


def test_the_command_of_a_partial_audit_finishes_it(view, out, tmp_path):
    with audited({f"/{number}": page(article(number)) for number in range(4)}, out / "an audit", max_pages=2) as audit:
        program, *words = shlex.split(view(audit).locator("#resume").inner_text())
        assert (program, dupcrawl(*words, cwd=tmp_path).returncode) == ("dupcrawl", 0)
    assert Audit(audit.out).summary["status"] == "complete"


def test_no_private_word_stands_before_a_client(view, demo):
    for address, place in walk(view(demo), most=2).items():
        words = re.sub(r"\S*dupcrawl.probe\S*", "", place["text"])  # in the URLs that were tried
        assert not re.search("shingle|probe|handled|cluster|actionable", words, re.I), address


def test_print_is_a_summary_with_contents_and_a_list_names_its_filter(view, varied):
    tab = view(varied)
    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    printed = tab.inner_text("main")
    expect(tab.locator("#appendix h2")).to_contain_text([task["title"] for task in varied.summary["tasks"]])
    assert all(heading in printed for heading in ("In this summary", "Forecast", "What was checked", "Terms"))
    assert len(set(re.findall(r"/towns/t\d+", printed))) < 10
    tab.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(tab.locator("#appendix")).to_be_empty()

    go(tab, "#view=urls&q=towns")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(rows(tab)) == 60
    assert "60 URLs · URL or title: “towns”" in tab.inner_text("main")


def test_tasks_that_are_folded_away_are_counted_in_print(view, demo, tmp_path, monkeypatch):
    monkeypatch.setattr("dupcrawl.report.html.render.UNFOLDED_TASKS", len(demo.summary["tasks"]) - 2)
    audit = Audit(shutil.copytree(demo.out, tmp_path / "audit"))
    assert main(["analyze", str(audit.out)]) == 0
    tab = view(audit)
    for media, words in {"screen": "2 smaller tasks", "print": "And 2 smaller tasks."}.items():
        tab.emulate_media(media=media)
        assert tab.inner_text("#tasks").splitlines()[-1] == words


@pytest.mark.parametrize("name", ["varied", "two_sites"])
def test_nothing_overflows_a_phone_in_the_dark(view, request, name):
    tab = view(request.getfixturevalue(name), **PHONE)
    assert [address for address, place in walk(tab, most=1).items() if place["width"] != 360] == []
    paper = tab.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 60


def test_a_phone_has_one_column_large_links_and_a_way_up(view, demo):
    tab = view(demo, f"#group={demo.cluster('/delivery/bath/', 'near')['cluster_id']}", **PHONE)
    left, right = (side.bounding_box() for side in tab.locator(".pair").nth(1).locator(".side").all())
    assert left["x"] == right["x"]
    heights = tab.locator("header nav a, #drawn td > .url").evaluate_all(
        "links => links.map((link) => link.offsetHeight)"
    )
    assert min(heights) >= 40
    tab.locator(".slot").first.scroll_into_view_if_needed()
    tab.get_by_role("button", name="Top").click()
    assert tab.evaluate("scrollY") == 0


def test_a_path_that_is_too_long_for_a_phone_breaks_between_its_folders(view, tmp_path):
    path = "/handbook/installation/requirements/workstations/peripherals/"
    tab = view(audit_offline(tmp_path, {path: page("<p>Soon.</p>"), "/a": page(article("a"))}), **PHONE)
    lines_of_folders = """(all) => all.flatMap((one) => [...one.childNodes].filter((node) => node.data)
        .map((node) => {
            const range = new Range();
            range.selectNode(node);
            return range.getClientRects().length;
        }))"""
    for address in ("#", f"#task={tab.evaluate('audit.tasks[0].task_id')}"):
        go(tab, address)
        shown = tab.locator("bdi:visible", has_text=path)
        assert shown.count() > 1
        assert set(shown.evaluate_all(lines_of_folders)) == {1}


def test_titles_urls_and_texts_stay_text(view, two_sites):
    tab = view(two_sites, url_address(two_sites.origin + HOSTILE_PATH))
    expect(tab.locator("h1:visible")).to_have_text(HOSTILE_TITLE)
    expect(tab.locator("#drawn")).to_contain_text("javascript:alert(1)")
    group = f"#group={two_sites.cluster('/cousin', 'near')['cluster_id']}"
    for address in ("#", "#view=urls", "#url=javascript:alert(1)", group):
        go(tab, address)
        expect(tab.locator("img, [onerror], [onmouseover], .diff b, main script")).to_have_count(0)
        targets = tab.eval_on_selector_all("a", "links => links.map((link) => link.getAttribute('href'))")
        assert all(target.startswith(("http://127.0.0.1:", "#")) for target in targets)
    expect(tab.locator(".diff")).to_contain_text("<b>two</b>")
    expect(tab.locator("#drawn .url", has_text="caf%C3%A9%E2%80%AE").first).to_be_visible()


def test_a_report_without_room_for_all_stays_small_and_says_what_it_leaves_out(view, tmp_path, monkeypatch):
    monkeypatch.setattr("dupcrawl.report.html.packing._LARGEST_PLAIN", 0)
    monkeypatch.setattr("dupcrawl.report.html.render.DATA_ROOM", 6_000)
    monkeypatch.setattr("dupcrawl.report.html.render.DATA_AND_TEXT_ROOM", 6_200)
    site = {f"/{prose(n, 1)[:-1].replace(' ', '-')}": page(f"{article('farm')}<p>Town{n}</p>") for n in range(80)}
    audit = audit_offline(tmp_path, site)
    tab = view(audit, f"#task={task_of(audit, 'similar_pages')['task_id']}")
    assert tab.evaluate("[...document.querySelectorAll('script[type]')].map((one) => one.text).join('').length") < 6_400
    expect(total(tab)).to_have_text("79 URLs")
    assert 0 < len(rows(tab)) < 50
    expect(tab.locator("#drawn")).to_contain_text(f"{79 - len(rows(tab))} of these did not fit")
    go(tab, f"#group={audit.clusters[0]['cluster_id']}")
    expect(tab.locator("#drawn code")).to_contain_text("dupcrawl explain")
    assert len(walk(tab, most=1)) > 10
