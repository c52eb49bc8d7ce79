"""Which URLs share a task, what it says, and in which order tasks come."""

import re

import pytest

from dupcrawl.tasks import mining
from tests.support import farms
from tests.support.offline import ORIGIN, judged
from tests.support.pages import NEARLY_A, A, B, alternates, in_language, link_to, linking, listing_of, posts
from tests.support.sites import NOINDEX, Reply, article, canonical, page, redirect

ITEMS = ["/tea", "/pot", "/cup"]
SHOP = {path: page(article(path)) for path in ITEMS}


def copies_at(*forms, extra=""):
    return {form.format(path): page(article(path) + extra) for form in forms for path in ITEMS}


def made_with(generator, site):
    tag = f'<meta name="generator" content="{generator}"></head>'
    return {path: html.replace("</head>", tag) if isinstance(html, str) else html for path, html in site.items()}


@pytest.mark.parametrize(
    ("copies", "says"),
    [
        (copies_at("{}/"), "trailing slash"),
        (copies_at("{}/index.html"), "index file"),
        (copies_at("{}.php"), "extension"),
        (copies_at("{}/reviews/add", extra="<h2>Your review</h2>"), "at */reviews/add repeat the page"),
        (copies_at("/quickview{}"), "at /quickview/* repeat the page"),
        (copies_at("{}-print"), "at *-print repeat"),
        (copies_at("{}-2", "{}-13"), "at *-N repeat"),
        (copies_at("/red{}", "/blue{}", "/sale/new{}"), "/FOLDER/PAGE repeats /PAGE"),
        (copies_at("{}?utm_source=a&utm_medium=b", "{}?gclid=1"), "?gclid, ?utm_medium and ?utm_source"),
        (copies_at("{};jsessionid=A1"), "session parameters"),
        (copies_at("{}?sort=up", "{}?sort=down"), "Sorted or filtered lists"),
        (copies_at("{}?print=1"), "?print repeat the page without it"),
        (copies_at("{}/page/1"), "first page appears again at */page/1"),
        (copies_at("/1.0{}", "/next{}"), "(1.0 and next) repeat the current version"),
        (copies_at("/de{}", "/fr{}"), "in /de/ and /fr/"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_copies_of_one_pattern_share_a_task_whose_rule_leads_to_their_originals(copies, says):
    audit = judged(SHOP | copies)
    task = audit.tasks[0]
    assert audit.urls_of(task) == sorted(copies)
    assert says in task["title"]
    for path in copies:
        assert re.sub(task["rule"]["match"], task["rule"]["replace"], path) == audit.rows[path]["preferred_url"]
    assert (task["rule"]["pairs"], task["rule"]["exceptions"]) == (len(copies), 0)


def test_two_templates_are_two_tasks():
    audit = judged(SHOP | copies_at("/print{}", "/amp{}"))
    assert [audit.urls_of(task)[0] for task in audit.tasks[:2]] == ["/amp/cup", "/print/cup"]


def test_one_value_of_a_parameter_is_named_and_the_others_are_spared():
    later = {f"{path}?page=2": page(article(f"more {path}")) for path in ITEMS}
    task = judged(SHOP | copies_at("{}?page=1") | later).tasks[0]
    assert task["title"] == "A list's first page appears again at ?page=1"
    assert re.sub(task["rule"]["match"], "", "/tea?page=12") == "/tea?page=12"


def test_a_filter_with_one_idle_value_is_not_canonicalised_for_all():
    filtered = {f"{path}?filter=red": page(article(f"red {path}")) for path in ITEMS}
    task = judged(SHOP | copies_at("{}?filter=all") | filtered).tasks[0]
    assert "without ?filter=all as canonical" in task["action"]


def test_filters_that_combine_are_one_task_and_an_unrelated_parameter_is_another():
    filters = ["sort=up", "size=9", "view=grid", "size=9&sort=up", "sort=up&view=grid"]
    audit = judged(SHOP | copies_at(*(f"{{}}?{query}" for query in filters), "{}?print=1"))
    combined, unrelated = audit.tasks[:2]
    assert combined["title"].startswith("Combinations of ?sort, ?size and ?view make copies")
    assert (combined["cause"], combined["urls"]) == ("parameter:sort", 15)
    assert re.sub(combined["rule"]["match"], "", "/tea?size=9&sort=up") == "/tea"
    assert (unrelated["cause"], unrelated["urls"]) == ("parameter:print", 3)


def test_parameters_that_seldom_meet_keep_a_task_each():
    audit = judged(SHOP | copies_at("{}?sort=up", "{}?print=1", "{}?ref=a", "{}?print=1&sort=up"))
    assert [task["urls"] for task in audit.tasks if task["severity"] == "CRITICAL"] == [3, 3, 3, 3]


def test_a_page_that_its_query_names_follows_no_pattern_of_paths():
    wiki = {f"/wiki?id={n}": page(article(n)) for n in range(20)}
    home = {path: page(A, canonical("/")) for path in ("/", "/wiki?id=start", "/wiki?id=home", "/wiki?id=main")}
    menus = {
        "/one": linking("/wiki?id=start", seed="one"),
        "/two": linking("/wiki?id=start", "/wiki?id=home", seed="two"),
    }
    tasks = {task["cause"]: task for task in judged(wiki | home | menus).tasks}
    assert "canonical_unlinked" not in tasks  # the same change mends it
    assert tasks["linked_not_canonical"]["title"].endswith("such as /wiki?id=start")
    assert tasks["linked_not_canonical"]["rule"] is None


def test_an_unlinked_canonical_is_named_rather_than_its_copy():
    audit = judged({"/a": page(A, canonical("/a")), "/a?from=mail": page(A, canonical("/a"))})
    assert [task["title"] for task in audit.tasks] == ["Canonicals name pages that nothing links to: /a"]


def test_a_copy_and_its_own_variant_are_one_pair():
    copy = page(A, canonical("/b/copy"))
    audit = judged(
        {"/a": page(A, canonical("/a")), "/a?x": page(A, canonical("/a")), "/b/copy": copy, "/b/copy?x": copy}
    )
    assert audit.tasks[0]["title"].endswith("/b/copy repeats /a")


def test_exceptions_to_a_rule_are_counted_and_told():
    task = judged(SHOP | copies_at("/old{}") | {"/old/cup": page(B)}).tasks[0]
    assert (task["rule"]["pairs"], task["rule"]["exceptions"]) == (2, 1)
    assert "1 of the 3 crawled pairs of this form differ" in task["why"]


@pytest.mark.parametrize(("pages", "cause"), [(5, "different_path"), (3, "parameter:id")])
def test_a_parameter_that_nearly_always_changes_the_text_is_no_cause(pages, cause):
    wiki = {f"/wiki?id={n}": page(article(n)) for n in range(pages)} | {"/wiki?id=copy": page(article(0))}
    audit = judged(wiki)
    assert (audit.tasks[0]["cause"], audit.causes[0]["cause"], audit.clusters[0]["causes"]) == (cause, cause, [cause])


def test_copies_without_a_pattern_share_one_task_and_a_farm_has_its_own():
    farm = {f"/plumber/town{n}": page(farms.cities(n)) for n in range(10)}
    audit = judged(farm | {"/a": page(A), "/a/print": page(A), "/b": page(B), "/near": page(f"{B} More.")})
    assert [audit.urls_of(task) for task in audit.tasks[:2]] == [sorted(farm)[1:], ["/a/print", "/near"]]
    assert audit.tasks[0]["title"].endswith("at /plumber/*")


def test_no_task_changes_a_url_that_it_keeps():
    audit = judged({"/a": page(A), "/bb": page(NEARLY_A), "/ccc": page(NEARLY_A)})
    assert [audit.urls_of(task) for task in audit.tasks[:2]] == [["/ccc"], ["/bb"]]


def test_farms_for_several_trades_are_not_split_by_town():
    site = {f"/{trade}/{n}": page(f"{article(trade, 30)}<p>Town {n}</p>") for trade in "abcdef" for n in range(12)}
    assert len([task for task in judged(site).tasks if task["severity"] == "WARNING"]) == 6


def test_a_review_form_gives_way_to_its_own_product_among_similar_ones():
    products = {f"/{name}": page(f"{A}<p>In {name} {name} {name}.</p>") for name in ("red", "blue", "green")}
    forms = {f"{path}/review": html.replace("</main>", "Review</main>") for path, html in products.items()}
    changes = judged(products | forms).changes
    assert {("canonical", f"{path}/review", path) for path in products} <= changes
    assert ("advice", "/blue", "/red") in changes


def test_lists_that_print_a_post_whole_are_told_to_show_excerpts():
    audit = judged(made_with("Hugo 0.111", posts("/post") | {"/tag/a": listing_of("/post")}))
    assert audit.urls_of(audit.tasks[0]) == ["/tag/a"]
    assert ".Summary" in audit.tasks[0]["action"]


def test_lists_with_the_same_items_are_not_canonicalised():
    site = posts("/1", "/2", "/3") | {f"/tag/{name}": listing_of("/1", "/2", "/3", heading=name) for name in ("a", "b")}
    audit = judged(site)
    assert "Lists show the same items as other lists: /tag/b" in [task["title"] for task in audit.tasks]
    assert audit.changes_of("similar_pages") == {("advice", "/tag/b", "/tag/a")}


def slashless_site():
    versions = alternates(en="/en/a", de="/de/a")
    pages = {f"/{code}/a/": in_language(code, page(A, canonical(f"/{code}/a") + versions)) for code in ("en", "de")}
    return pages | {path[:-1]: redirect(path) for path in pages}


def test_references_that_redirect_by_one_respelling_are_one_task_with_the_clusters_they_leave_open():
    audit = judged(made_with("Docusaurus v3.1", slashless_site()), sitemap=["/en/a"])
    (task,) = audit.tasks
    assert (task["severity"], task["cause"]) == ("CRITICAL", "trailing_slash")
    assert audit.urls_of(task) == ["/de/a/", "/en/a", "/en/a/"]
    assert "canonicals, hreflang links and sitemap entries" in task["title"]
    assert task["action"].endswith("set trailingSlash: true in docusaurus.config.js.")
    assert {("hreflang", "/de/a", "/de/a/", "/en/a/"), ("canonical", "/en/a/", "/en/a/")} <= audit.changes


def test_no_setting_is_named_for_an_unknown_generator():
    assert "Docusaurus" not in judged(made_with("Homemade", slashless_site())).tasks[0]["action"]


def test_a_redirect_to_another_page_is_no_respelling():
    site = {"/x": page(A, canonical("/old")), "/old": redirect("/new"), "/new": page(NEARLY_A)}
    assert judged(site).task_urls()["canonical_to_redirect"] == ["/x"]


@pytest.mark.parametrize(
    ("form", "title"), [("{}/page/2/", "Later pages of lists"), ("{}?id=2", "Pages name a canonical")]
)
def test_a_finding_is_titled_with_its_commonest_pattern(form, title):
    site = {form.format(path): page(article(form + path), canonical(path)) for path in ITEMS}
    task = judged(SHOP | site).tasks[0]
    assert task["title"].startswith(title)
    assert task["title"].endswith(("at */page/N/", "at *?id=2"))


def test_links_to_canonicalised_copies_are_one_task_with_their_pattern():
    copies = {f"{shelf}{path}": page(article(path), canonical(path)) for shelf in ("/a", "/b", "/c") for path in ITEMS}
    audit = judged(SHOP | copies | {"/": linking(*copies)})
    assert audit.task_urls().keys() == {"linked_not_canonical", "duplicate_title"}
    assert audit.tasks[0]["title"].endswith("/FOLDER/PAGE instead of /PAGE")
    assert ("link", "/a/tea", "/tea", "/") in audit.changes


def test_notices_make_tasks_only_for_urls_that_no_graver_task_holds():
    assert judged({"/a": page(A), "/b": page(A)}).task_urls() == {"different_path": ["/b"], "canonical_missing": ["/a"]}


def test_a_mirror_takes_in_its_copies_and_a_foreign_host_its_pages():
    assert judged({"/a": page(A), "http://shop.test/a": page(A)}).task_urls()["site_mirror"] == ["http://shop.test/a"]
    staged = {path: page(article(path), link_to(f"https://staging.test{path}")) for path in ITEMS}
    audit = judged(made_with("mkdocs-1.6", staged))
    assert audit.task_urls() == {"canonical_foreign_host": sorted(ITEMS)}
    assert audit.tasks[0]["action"].endswith("site_url in mkdocs.yml.")


def causes_in_order(thin, broken=0, **how):
    site = {"/a": page(A, canonical("/a")), "/a/": page(A)} | {f"/thin{n}": page(f"Soon {n}") for n in range(thin)}
    for n in range(broken):
        site[f"/empty{n}"] = page(article(f"e{n}"), link_to(""))
        site[f"/lost{n}"] = page(article(f"l{n}"), canonical("/gone"))
    tasks = judged(site | {"/gone": Reply(status=404)}, **how).tasks
    return [task["cause"] for task in tasks if task["severity"] != "NOTICE"]


def test_tasks_are_ranked_by_urls_and_clicks_times_severity():
    assert causes_in_order(thin=3) == ["trailing_slash", "thin_content"]
    assert causes_in_order(thin=4) == ["thin_content", "trailing_slash"]
    assert causes_in_order(thin=4, clicks={"/a": 1}) == ["trailing_slash", "thin_content"]
    assert causes_in_order(thin=6, broken=5)[2:] == ["trailing_slash", "canonical_to_error"]


def test_a_tasks_clicks_count_each_url_once():
    site = {"/a": page(A), "/a?ref=1": page(A), "/a?ref=2": page(A)}
    assert judged(site, clicks={"/a": 100, "/a?ref=1": 10, "/other": 1}).tasks[0]["clicks"] == 110
    assert judged(site).tasks[0]["clicks"] is None


def test_a_task_keeps_its_id_when_its_urls_change():
    before = judged(SHOP | copies_at("{}?utm_source=a")).tasks[0]
    after = judged({"/b": page(B), "/b?gclid=1": page(B)}).tasks[0]
    assert before["task_id"] == after["task_id"] != judged(SHOP | copies_at("{}?v=1")).tasks[0]["task_id"]


def test_a_copy_on_another_site_is_the_owners_decision():
    audit = judged({"/a": page(A), "https://b.test/a": page(A)}, sites=[ORIGIN, "https://b.test"])
    assert audit.tasks[0]["title"] == "Pages on b.test repeat pages on shop.test"
    assert audit.causes[0]["cause"] == "other_site"


@pytest.mark.parametrize(
    ("path", "pages", "is_farm"),
    [("/plumber/town{}", 5, True), ("/plumber/town{}", 4, False), ("/town{}", 9, False), ("/town{}", 10, True)],
)
def test_a_farm_needs_fewer_pages_where_their_urls_have_one_shape(path, pages, is_farm):
    task = judged(SHOP | {path.format(n): page(farms.cities(n)) for n in range(pages)}).tasks[0]
    assert task["title"].startswith("Many pages are one text") == is_farm


def test_the_first_example_is_the_one_that_the_title_names():
    task = judged({"/a": page(A), "/a-long-way": page(A), "/b": page(B), "/zz": page(B)}).tasks[0]
    assert "/zz repeats /b" in task["title"]
    assert task["examples"][0] == {"url": "/zz", "preferred_url": "/b"}


def test_a_shape_that_the_whole_site_has_says_nothing():
    site = {f"/en{path}": html for path, html in SHOP.items()} | {"/en/a": page("Hi"), "/en/b": page("Ho")}
    assert judged(site).tasks[0]["title"].endswith("such as /en/b")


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


def test_causes_count_neither_the_url_to_keep_nor_one_that_does_not_compete():
    audit = judged({"/a": page(A), "/a/": page(A), "/a?x": page(A, NOINDEX)})
    assert [(cause["cause"], cause["urls"]) for cause in audit.causes] == [("trailing_slash", 1)]


@pytest.mark.parametrize(("folder", "says"), [(listing_of(*ITEMS), "/PAGE repeats"), (page(B), "/sale/* repeat")])
def test_a_folder_that_is_a_list_is_a_category(folder, says):
    copies = {f"/sale{path}": html for path, html in posts(*ITEMS).items()}
    assert says in judged(posts(*ITEMS) | copies | {"/sale": folder}).tasks[0]["title"]


def test_patterns_past_the_most_share_a_task(monkeypatch):
    monkeypatch.setattr(mining, "MOST_PATTERNS", 2)
    audit = judged(SHOP | copies_at("{}/", "{}?a=1", "{}?b=1", "{}?c=1", "{}?d=1"))
    assert sorted(task["urls"] for task in audit.tasks if task["severity"] == "CRITICAL") == [3, 3, 3, 6]


def test_causes_count_an_exact_copy_once_and_call_near_copies_similar():
    audit = judged({"/a": page(A), "/near": page(NEARLY_A), "/near/": page(NEARLY_A)})
    assert [(cause["cause"], cause["urls"]) for cause in audit.causes] == [("similar_pages", 1), ("trailing_slash", 1)]
