"""Which URLs share a task, what it says, and in which order tasks come."""

import re

import pytest

from dupcrawl.tasks import moves
from tests.support import farms
from tests.support.generated_sites import Page, cards
from tests.support.offline import ORIGIN, judged
from tests.support.pages import NEARLY_A, A, B, alternates, in_language, link_to, linking, listing_of, posts
from tests.support.plan_checks import plan_faults, readable
from tests.support.sites import Reply, article, canonical, page, prose, redirect

ITEMS = ["/tea", "/pot", "/cup"]
SHOP = {path: page(article(path)) for path in ITEMS}


def copies_at(*forms, extra="", names_itself=False):
    paths = {form.format(path): path for form in forms for path in ITEMS}
    return {copy: page(article(path) + extra, canonical(copy) * names_itself) for copy, path in paths.items()}


def titles(audit):
    return [task["title"] for task in audit.tasks if task["cause"] != "duplicate_title"]


@pytest.mark.parametrize(
    ("copies", "title"),
    [
        (copies_at("{}/"), "Pages also answer with a trailing slash"),
        (copies_at("{}/index.html"), "Pages also answer with index.html"),
        (copies_at("{}.php"), "Pages also answer with .php"),
        (copies_at("{}/reviews/add", extra="<h2>Your review</h2>"), "URLs at /*/reviews/add repeat those at /cup, "),
        (copies_at("/quickview{}"), "URLs at /quickview/* repeat"),
        (copies_at("{}-print"), "URLs at /*-print repeat"),
        (copies_at("{}-2", "{}-copy"), "Copies of pages are published under a name that ends in -2 and -copy"),
        (copies_at("/red{}", "/blue{}", "/sale/new{}"), "Pages also answer under other folders"),
        (copies_at("{}?utm_source=a", "{}?print=1"), "Pages without a canonical appear again with ?print and ?utm_"),
        (copies_at("{};jsessionid=A1"), "Pages without a canonical appear again with ?jsessionid"),
        (copies_at("{}?print=1", names_itself=True), "URLs with ?print repeat the page without"),
        (copies_at("{}/page/1", names_itself=True), "The first page of a list appears again at /page/1"),
        (copies_at("/1.0{}", "/next{}"), "Pages of other versions (1.0 and next) repeat the current version"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_copies_of_one_pattern_share_a_task_whose_rule_leads_to_their_originals(copies, title):
    audit = judged(SHOP | copies)
    task = audit.tasks[0]
    assert (audit.urls_of(task), plan_faults(audit)) == (sorted(copies), [])
    assert task["title"].startswith(title)
    for path in copies:
        assert re.sub(task["rule"]["match"], task["rule"]["replace"], path) == audit.rows[path]["preferred_url"]
    assert (task["rule"]["pairs"], task["rule"]["exceptions"]) == (len(copies), 0)


def test_a_canonical_with_a_tracking_parameter_is_the_fault_and_not_the_sitemap():
    cached = {
        f"{path}{query}": page(article(path), canonical(f"{path}?gclid=1"))
        for path in ITEMS
        for query in ("", "?gclid=1")
    }
    audit = judged(cached, sitemap=ITEMS)
    assert audit.changes_of("canonical_tracking") == {("canonical", path, path.partition("?")[0]) for path in cached}
    assert len(titles(audit)) == 1


def test_two_templates_are_two_tasks():
    audit = judged(SHOP | copies_at("/print{}", "/amp{}"))
    assert sorted(audit.urls_of(task)[0] for task in audit.tasks[:2]) == ["/amp/cup", "/print/cup"]


@pytest.mark.parametrize(("idle", "other"), [("page=1", "page=2"), ("filter=all", "filter=red")])
def test_one_value_of_a_parameter_is_named_and_the_others_are_spared(idle, other):
    others = {f"{path}?{other}": page(article(f"more {path}")) for path in ITEMS}
    task = judged(SHOP | copies_at(f"{{}}?{idle}") | others).tasks[0]
    assert f"without ?{idle}," in task["action"]
    assert re.sub(task["rule"]["match"], "", f"/tea?{idle}2") == f"/tea?{idle}2"


def test_parameters_that_come_together_are_one_task():
    queries = ["view=grid", "view=grid&theme=dark", "view=list", "print=1"]
    audit = judged(SHOP | copies_at(*(f"{{}}?{query}" for query in queries), names_itself=True))
    assert [(task["cause"], task["urls"]) for task in audit.tasks[:2]] == [
        ("parameter:view", 9),
        ("parameter:print", 3),
    ]


def both_ways():
    """Three posts are kept under /blog/, and a sitemap would keep the fourth under /news/."""
    site = {f"/{folder}/{n}x": page(article(n)) for folder in ("blog", "news") for n in range(4)}
    return site, ["/blog/0x", "/blog/1x", "/blog/2x", "/news/3x"]


def test_every_pair_follows_the_direction_of_its_pattern():
    site, sitemap = both_ways()
    audit = judged(site, sitemap=sitemap)
    assert titles(audit) == ["URLs at /news/* repeat those at /blog/*"]
    assert ("sitemap", "/news/3x", "/blog/3x", "/sitemap.xml") in audit.changes
    assert (
        audit.cluster("/news/3x")["preferred_url"]
        == audit.evidence("/news/3x", "exact_duplicate")["preferred_url"]
        == "/blog/3x"
    )


def test_prefer_turns_a_whole_task_round_or_one_pair():
    site, sitemap = both_ways()
    assert titles(judged(site, sitemap=sitemap, prefer="/news/")) == ["URLs at /blog/* repeat those at /news/*"]
    assert ("canonical", "/blog/3x", "/news/3x") in judged(site, sitemap=sitemap, prefer="/news/3x").changes


@pytest.mark.parametrize(("prefer", "copy", "kept"), [("/$", "without", "with"), ("[a-z]$", "with", "without")])
def test_a_respelling_is_worded_in_its_direction(prefer, copy, kept):
    task = judged(SHOP | copies_at("{}/"), prefer=prefer).tasks[0]
    assert task["title"] == f"Pages also answer {copy} a trailing slash"
    assert f"to the URL {kept} a trailing slash" in task["action"]


def test_with_exceptions_a_task_is_for_its_urls_and_not_for_the_template():
    whole = judged(SHOP | copies_at("/old{}")).tasks[0]
    assert whole["action"].startswith("In the template")
    task = judged(SHOP | copies_at("/old{}") | {"/old/jug": page(B)}).tasks[0]
    assert (task["rule"]["pairs"], task["rule"]["exceptions"]) == (3, 1)
    assert task["action"].startswith("On these URLs only")


def test_a_task_is_as_grave_as_its_gravest_url():
    near = copies_at("{}/review", extra="<h2>Your review</h2>")
    assert judged(SHOP | near).tasks[0]["severity"] == "WARNING"
    audit = judged(SHOP | near | {"/tea/review": SHOP["/tea"]})
    assert (audit.tasks[0]["severity"], audit.tasks[0]["urls"]) == ("CRITICAL", 3)


@pytest.mark.parametrize(("pages", "cause"), [(5, "different_path"), (3, "parameter:id")])
def test_a_parameter_that_nearly_always_changes_the_text_is_no_cause(pages, cause):
    wiki = {f"/wiki?id={n}": page(article(n)) for n in range(pages)} | {"/wiki?id=copy": page(article(0))}
    audit = judged(wiki)
    assert (audit.tasks[0]["cause"], audit.clusters[0]["causes"]) == (cause, [cause])


def test_copies_whose_urls_do_not_follow_from_their_originals_share_a_task_by_their_pattern():
    system = {f"/catalog/view/id/{n}": SHOP[path] for n, path in enumerate(ITEMS)}
    assert titles(judged(SHOP | system)) == ["URLs at /catalog/view/id/* repeat those at /cup, /pot and /tea"]


def test_a_farm_has_a_task_of_its_own_and_other_pairs_are_sorted_by_action():
    farm = {f"/plumber/town{n}": page(farms.cities(n)) for n in range(10)}
    audit = judged(farm | {"/a": page(A), "/z": page(A), "/b": page(B), "/near": page(f"{B} More.")})
    assert [(task["change"], audit.urls_of(task)) for task in audit.tasks[:3]] == [
        ("advice", sorted(farm)[1:]),
        ("canonical", ["/z"]),
        ("advice", ["/near"]),
    ]
    assert audit.tasks[0]["title"] == "Many pages are one text with a few words changed: /plumber/*"


def test_farms_for_several_trades_are_not_split_by_town():
    site = {f"/{trade}/{n}": page(f"{article(trade, 30)}<p>Town {n}</p>") for trade in "abcdef" for n in range(12)}
    assert [task["urls"] for task in judged(site).tasks if task["severity"] == "WARNING"] == [11] * 6


def test_a_review_form_gives_way_to_its_own_product_among_similar_ones():
    products = {f"/tent-{name}": page(f"{A}<p>In {name} {name} {name}.</p>") for name in ("red", "blue", "green")}
    forms = {f"{path}/review": html.replace("</main>", "Review</main>") for path, html in products.items()}
    audit = judged(products | forms)
    assert {("canonical", f"{path}/review", path) for path in products} <= audit.changes
    assert ("advice", "/tent-blue", "/tent-red") in audit.changes
    assert "names differ in a last word" in titles(audit)[1]


def test_the_review_form_of_a_short_product_goes_with_the_others():
    texts = {f"/p{n}": article(n) for n in range(5)} | {"/short": f"<h1>Short</h1><p>{prose('short', 2)}</p>"}
    forms = {f"{path}/review": page(f"{text}<p>{prose(path, 1)}</p>") for path, text in texts.items()}
    audit = judged({path: page(text) for path, text in texts.items()} | forms)
    assert audit.rows["/short/review"]["near_duplicate_cluster_id"] is None
    assert set(audit.urls_of(audit.tasks[0])) == set(forms)
    assert not any(fix["review"] for fix in audit.fixes)


def test_similar_pages_with_headings_of_their_own_are_not_joined_by_their_urls():
    ranges = {f"/ranges{path}": page(article(path).replace("<h1>", "<h1>Ranges: ")) for path in ITEMS}
    assert {action for action, *_ in judged(SHOP | ranges).changes} == {"advice"}


def test_lists_that_print_a_post_whole_are_told_to_show_excerpts():
    audit = judged(posts("/post") | {"/category/a": listing_of("/post")})
    assert titles(audit) == ["Lists print their items in full: /category/a"]


def test_a_default_languages_prefix_is_a_second_address_and_another_language_waits():
    site = {
        f"{prefix}{path}": in_language(code, html)
        for path, html in SHOP.items()
        for prefix, code in (("", "fr"), ("/fr", "fr"), ("/de", "de"), ("/jpn", "ja"))
    }
    audit = judged(site | {"/": in_language("fr", page(B))})
    assert [(task["change"], task["title"]) for task in audit.tasks[:2]] == [
        ("advice", "Pages in /de/ and /jpn/ repeat the main section (fr)"),
        ("canonical", "One language answers at two addresses: /fr/* repeats /cup, /pot and /tea"),
    ]


def test_countries_with_one_language_are_never_canonicalised():
    site = {f"/{country}{path}": in_language("en", html) for path, html in SHOP.items() for country in ("us", "au")}
    assert {action for action, *_ in judged(site).changes} == {"advice"}


def test_versions_in_a_files_name_are_one_task_but_release_notes_are_none():
    def versions(folder):
        return {f"/{folder}/v{n}.0.html": page(f"{A}<p>As of version {n}.</p>") for n in (1, 2, 3)}

    assert judged(versions("spec")).changes_of("different_path") == {
        ("canonical", f"/spec/v{n}.0.html", "/spec/v3.0.html") for n in (1, 2)
    }
    assert {action for action, *_ in judged(versions("releases")).changes} == {"advice"}


def test_an_old_version_that_names_the_current_one_is_not_told_to_name_itself():
    site = {f"/2.0{path}": html for path, html in SHOP.items()}
    site |= {f"/1.0{path}": page(article(f"old {path}"), canonical(f"/2.0{path}")) for path in ITEMS}
    audit = judged(site)
    assert titles(audit) == [
        "Pages of other versions (1.0) name the current version as canonical, but their text differs"
    ]
    assert audit.tasks[0]["change"] == "advice"


def test_a_mistaken_canonical_does_not_make_the_current_version_give_way():
    site = {"/": page(B), "/docs/2.0/a": page(A, canonical("/")), "/docs/1.0/a": page(A)}
    assert {("canonical", path, "/docs/2.0/a") for path in site if path != "/"} <= judged(site).changes


def test_references_that_redirect_by_one_respelling_are_one_task_with_the_clusters_they_leave_open():
    versions = alternates(en="/en/a", de="/de/a")
    pages = {f"/{code}/a/": in_language(code, page(A, canonical(f"/{code}/a") + versions)) for code in ("en", "de")}
    site = pages | {path[:-1]: redirect(path) for path in pages}
    audit = judged(site | {"/": linking("/en/a").replace("<title>Page", "<title>Home")}, sitemap=["/en/a"])
    (task,) = audit.tasks
    assert (task["severity"], task["cause"], task["change"]) == ("CRITICAL", "trailing_slash", "references")
    assert audit.urls_of(task) == ["/de/a/", "/en/a", "/en/a/"]
    assert (
        task["title"]
        == "The site's canonicals, hreflang links and sitemap entries redirect to the URL with a trailing slash"
    )
    expected = {
        ("hreflang", "/de/a", "/de/a/", "/en/a/"),
        ("canonical", "/en/a/", "/en/a/"),
        ("link", "/en/a", "/en/a/", "/"),
    }
    assert expected <= audit.changes


def test_a_redirect_to_another_page_is_no_respelling():
    site = {"/x": page(A, canonical("/old")), "/old": redirect("/new"), "/new": page(NEARLY_A)}
    assert judged(site).task_urls()["canonical_to_redirect"] == ["/x"]


@pytest.mark.parametrize(
    ("form", "target", "title"),
    [
        ("{}/page/2/", "{}", "Later pages name the first page as canonical: /*/page/2/"),
        ("/docs{}", "/", "Pages name the home page as canonical: /docs/*"),
        ("/docs{}", "/gone", "Canonicals name URLs that fail, on /docs/*"),
        ("/docs{}", "/tea", "Pages at /docs/* name a canonical with other content, at /tea"),
    ],
)
def test_wrong_canonicals_are_one_task_that_says_where_they_lead(form, target, title):
    site = {form.format(path): page(article(form + path), canonical(target.format(path))) for path in ITEMS}
    assert titles(judged(SHOP | site | {"/": page(B), "/gone": Reply(status=404)}, sitemap=site)) == [title]


def test_collapsed_canonicals_are_a_critical_task():
    audit = judged({"/": page(B)} | {f"/p{n}": page(article(n), canonical("/")) for n in range(12)})
    assert (audit.tasks[0]["severity"], audit.tasks[0]["urls"], audit.forecast[1].has_critical) == (
        "CRITICAL",
        12,
        False,
    )


def test_links_to_canonicalised_copies_are_one_task_that_also_links_their_canonicals():
    copies = {f"{shelf}{path}": page(article(path), canonical(path)) for shelf in ("/a", "/b", "/c") for path in ITEMS}
    audit = judged(SHOP | copies | {"/": linking(*copies)})
    assert titles(audit) == ["Internal links lead to pages under a category's folder, not to their canonical"]
    assert ("link", "/a/tea", "/tea", "/") in audit.changes


@pytest.mark.parametrize(
    ("linked", "title"),
    [
        ("?sort=up&sid=x81k2m9q", "Internal links add parameters that the canonical leaves out: ?sort"),
        ("?shop=x81k2m9q", "Internal links carry a session ID or another token: ?shop"),
    ],
)
def test_links_are_told_apart_by_how_their_query_differs_from_the_canonical(linked, title):
    items = {path + query: page(article(path), canonical(path)) for path in ITEMS for query in (linked, "")}
    audit = judged(items | {"/shelf": Page("Shelf", cards([path + linked for path in ITEMS])).html()})
    assert titles(audit) == [title]
    assert any(task["action"].endswith("One such link is on /shelf.") for task in audit.tasks)


def test_links_are_not_moved_from_a_plain_address_to_a_canonical_with_a_query():
    contact = page(article("contact"), canonical("/index.php?a=contact"))
    audit = judged({"/contact": contact, "/index.php?a=contact": contact, "/": linking("/contact")})
    assert audit.changes_of("linked_not_canonical") == {("advice", "/contact", "/index.php?a=contact")}
    assert len(titles(audit)) == 1


def test_links_to_a_lists_first_page_are_named_with_its_number():
    pages = {"/shelf": ITEMS[:2], "/shelf?page=1": ITEMS[:2], "/shelf?page=2": ITEMS[1:]}
    site = {
        path: Page("Shelf", cards(items), canonical=path.removesuffix("?page=1"), links=list(pages)).html()
        for path, items in pages.items()
    }
    assert "Internal links add parameters that the canonical leaves out: ?page=1" in titles(judged(SHOP | site))


def test_a_tasks_examples_lead_to_different_pages():
    (task,) = judged(SHOP | copies_at(*(f"{{}}?utm_source={n}" for n in range(5)))).tasks[:1]
    assert {example["preferred_url"] for example in task["examples"]} == set(ITEMS)


def test_a_title_is_readable_in_any_script_and_of_any_length():
    long = "x" * 300
    site = {f"/記事/{long}{n}{end}": page(article(n)) for n in range(3) for end in ("", "/印刷")}
    audit = judged(site | {f"/100%25E2{end}": page(B) for end in ("", "/other")})
    assert titles(audit)[0] == "URLs at /記事/*/印刷 repeat those at /記事/*"
    assert list(readable(audit)) == []


def test_a_mirror_is_a_redirect_and_a_foreign_host_waits_with_its_pages():
    probe = {"https://www.shop.test/a": ("www", "/a", page(A))}
    audit = judged({"/a": page(A), "http://shop.test/a": page(A)}, probes=probe)
    assert titles(audit) == ["Pages also answer over http", "Pages also answer with www."]
    assert (audit.outcome.has_critical, audit.forecast[1].has_critical) == (True, False)
    staged = {path: page(article(path), link_to(f"https://staging.test{path}")) for path in ITEMS}
    assert judged(staged).task_urls() == {"canonical_foreign_host": sorted(ITEMS)}


def causes_in_order(thin, broken=0, **how):
    site = {"/a": page(A, canonical("/a")), "/a/": page(A)} | {f"/thin{n}": page(f"Soon {n}") for n in range(thin)}
    site |= {f"/empty{n}": page(article(f"e{n}"), link_to("")) for n in range(broken)}
    site |= {f"/lost{n}": page(article(f"l{n}"), canonical("/gone")) for n in range(2 * broken)}
    tasks = judged(site | {"/gone": Reply(status=404)}, **how).tasks
    return [task["cause"] for task in tasks if task["severity"] != "NOTICE"]


def test_tasks_are_ranked_by_urls_and_clicks_times_severity():
    assert causes_in_order(thin=3) == ["trailing_slash", "thin_content"]
    assert causes_in_order(thin=4) == ["thin_content", "trailing_slash"]
    assert causes_in_order(thin=4, clicks={"/a": 1}) == ["trailing_slash", "thin_content"]
    assert causes_in_order(thin=6, broken=5) == [
        "canonical_to_error",
        "thin_content",
        "trailing_slash",
        "canonical_invalid",
    ]


def test_titles_come_after_every_warning():
    audit = judged({f"/p{n}": page(article(n)) for n in range(9)} | {"/thin": page("Soon")})
    assert [task["cause"] for task in audit.tasks] == ["thin_content", "duplicate_title"]


def test_a_tasks_clicks_count_each_url_once():
    site = {"/a": page(A), "/a?ref=1": page(A), "/a?ref=2": page(A)}
    assert judged(site, clicks={"/a": 100, "/a?ref=1": 10, "/other": 1}).tasks[0]["clicks"] == 110
    assert judged(site).tasks[0]["clicks"] is None


def test_a_task_keeps_its_id_when_its_urls_change():
    before = judged(SHOP | copies_at("{}?utm_source=a")).tasks[0]
    after = judged({"/b": page(B), "/b?gclid=1": page(B)}).tasks[0]
    assert before["task_id"] == after["task_id"] != judged(SHOP | copies_at("/print{}")).tasks[0]["task_id"]


def test_an_accepted_task_covers_its_urls_on_every_night(tmp_path):
    task_id = judged(SHOP | copies_at("/print{}")).tasks[0]["task_id"]
    (accept := tmp_path / "accept.csv").write_text(f"pattern,code,reason\n{task_id},*,print views are meant\n")
    later = SHOP | copies_at("/print{}") | {"/jug": page(B), "/print/jug": page(B), "/x": page(A), "/x/": page(A)}
    audit = judged(later, accept=str(accept))
    assert titles(audit) == ["Pages also answer with a trailing slash"]
    assert audit.cluster("/jug")["accepted_because"] == "print views are meant"


def test_a_copy_on_another_site_is_the_owners_decision():
    audit = judged({"/a": page(A), "https://b.test/a": page(A)}, sites=[ORIGIN, "https://b.test"])
    assert (audit.tasks[0]["title"], audit.tasks[0]["change"]) == (
        "Pages on b.test repeat pages on shop.test",
        "advice",
    )


def test_a_padded_copy_on_another_site_is_in_that_task_and_its_original_in_none():
    padded = page(f"{A}<p>{prose('padding', 60)}</p>").replace("<title>Page", "<title>Digest")
    audit = judged({"/a": page(A), "https://b.test/a": padded}, sites=[ORIGIN, "https://b.test"])
    assert audit.task_urls() == {"other_site": ["https://b.test/a"]}
    assert audit.fixes[0]["advice"].startswith("Only part of this page")


def test_a_title_that_only_the_languages_of_one_page_share_makes_no_task():
    site = {f"/{code}/kettle": Page("Kettle", f"<p>{prose(code)}</p>", code).html() for code in ("en", "de")}
    assert judged(site).tasks == []
    other = {"/en/urn": Page("Kettle", f"<p>{prose('urn')}</p>").html()}
    assert "“Kettle | Shop”" in judged(site | other).tasks[0]["action"]


def test_references_that_redirect_are_critical_if_one_cluster_waits_for_them_alone():
    def slashed(path, text, names):
        return {path: redirect(f"{path}/"), f"{path}/": page(text, canonical(names))}

    waiting = slashed("/a", A, "/a") | {"/a/?print": page(A, canonical("/a"))}
    with_own_task = slashed("/b", B, "/b") | {"/copy": page(B, canonical("/copy"))}
    severities = [
        next(task["severity"] for task in judged(site).tasks if task["cause"] == "trailing_slash")
        for site in (with_own_task, waiting | with_own_task)
    ]
    assert severities == ["WARNING", "CRITICAL"]


@pytest.mark.parametrize(("folder", "says"), [(listing_of(*ITEMS), "other folders"), (page(B), "/sale/* repeat")])
def test_a_folder_that_is_a_list_is_a_category(folder, says):
    copies = {f"/sale{path}": html for path, html in posts(*ITEMS).items()}
    assert says in judged(posts(*ITEMS) | copies | {"/sale": folder}).tasks[0]["title"]


def test_patterns_past_the_most_share_a_task(monkeypatch):
    monkeypatch.setattr(moves, "MOST_PATTERNS", 2)
    audit = judged(SHOP | copies_at("{}/a", "{}/b", "{}/c", "{}/d"))
    assert sorted(task["urls"] for task in audit.tasks if task["severity"] == "CRITICAL") == [3, 3, 6]


@pytest.mark.parametrize(("heading", "words"), [("Kettles", "have the title and most"), ("Urns", "share most")])
def test_an_item_that_is_published_twice_is_told_from_two_that_are_alike(heading, words):
    site = {
        "/big-pot_10": page(f"<h1>Kettles</h1>{A}"),
        "/big-pot_20": page(f"<h1>{heading}</h1>{A}<p>Now in stock again.</p>"),
    }
    assert [words in title for title in titles(judged(site))] == [True]


def test_a_title_names_the_routes_of_a_script_that_serves_the_whole_site():
    routes = ("contact", "returns")
    site = {f"/index.php?main_page={route}": page(f"<p>{route}</p>") for route in routes}
    assert titles(judged(site))[0].endswith(": /index.php?main_page=contact and /index.php?main_page=returns")


def test_a_title_does_not_stop_at_the_parameter_that_all_urls_share():
    site = {f"/shelf?view=all&cat={n}": page(f"<p>Empty {n}</p>") for n in range(2)}
    assert titles(judged(site))[0].endswith(": /shelf?view=all&cat=*")


def test_a_title_allows_for_parameters_before_the_one_that_all_urls_share():
    site = {f"/shelf?{query}": page(f"<p>Empty {query}</p>") for query in ("view=all", "cat=1&view=all")}
    assert titles(judged(site))[0].endswith(": /shelf?*view=all*")


def test_a_title_names_the_folder_of_a_path_that_it_would_have_to_cut():
    assert titles(judged({f"/notes/{'very-' * 20}long": page("<p>Soon.</p>")}))[0].endswith(": /notes/*")


def test_endpoints_that_answer_with_one_message_are_not_asked_for_text():
    site = {f"/comment?entry={n}": page("<p>1 Invalid request</p>") for n in range(5)} | {"/faq": page("<p>Soon.</p>")}
    assert titles(judged(site)) == [
        "URLs show nothing but one and the same short message: /comment?entry=*",
        "Pages have hardly any text of their own: /faq",
    ]


def test_copies_under_a_parameter_that_no_staying_page_has_are_one_template():
    copies = {f"/index.php?url={path}": page(article(path)) for path in ITEMS}
    audit = judged(SHOP | copies | {"/index.php": page(article("home"))})
    assert audit.tasks[0]["action"].startswith("In the template")


def test_one_error_message_at_many_urls_is_not_canonicalised_to_one_of_them():
    denied = page(f"<p>{prose('denied', 4)}</p>")
    audit = judged({f"/reply.php?tid={n}": denied for n in range(5)})
    assert [(task["change"], task["urls"]) for task in audit.tasks] == [("advice", 5)]
    assert "the same short message" in titles(audit)[0]
    assert (
        judged({f"/about?utm_source={n}": denied for n in range(5)} | {"/about": denied}).tasks[0]["change"]
        == "canonical"
    )


def test_a_script_for_printing_gives_way_to_the_page_with_its_query():
    site = {
        f"/{script}.php?tid={n}": page(article(n) + more)
        for n in range(3)
        for script, more in (("show", ""), ("printthread", "<p>Printed</p>"))
    }
    assert titles(judged(site)) == ["URLs at /printthread.php?tid=* repeat those at /show.php?tid=*"]


def test_links_to_single_posts_are_named_by_their_parameter_and_not_by_its_values():
    first, later = page(article("first")), page(article("later"))
    site = {"/t?tid=1": first, "/t?tid=1&page=2": later}
    site |= {f"/t?tid=1&post={n}": first if n < 3 else later for n in range(5)}
    assert titles(judged(site)) == [
        "Pages without a canonical appear again with ?post=*",
        "URLs with ?post show a page that has another address: /t?tid=1&post=*",
    ]
