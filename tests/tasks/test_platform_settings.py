import importlib
import pkgutil

import pytest

import dupcrawl.tasks
from dupcrawl.report.file_names import APACHE, NGINX
from dupcrawl.rules.judging import RULES
from dupcrawl.tasks.platform_settings import REDIRECT_PLACES, SETTINGS
from dupcrawl.tasks.task import Reason
from tests.support.offline import judged
from tests.support.sites import article, canonical, page, prose, redirect

WORDPRESS = "<link rel=stylesheet href=/wp-content/themes/a/style.css>"
YOAST = WORDPRESS + "<script type=application/ld+json class=yoast-schema-graph></script>"
SHOPIFY = "<meta name=shopify-digital-wallet content=/1>"
DOCUSAURUS = "<meta name=generator content='Docusaurus v3'>"


def action(site, cause, **options):
    [task] = [task for task in judged(site, **options).tasks if task["cause"] == cause]
    return task["action"]


def post(path, head, seed=None):
    return {path: page(article(seed or path), head + canonical(path))}


def listing(title, posts, head):
    items = "".join(f"<article><h2><a href=/p{n}/>Notes on {n}</a></h2><p>{prose(n, 2)}</p></article>" for n in posts)
    return page(f"<h1>{title}</h1>{items}", head)


def blog(head):
    return {f"/p{n}/": page(article(n), head + canonical(f"/p{n}/")) for n in range(12)}


def test_every_setting_is_for_reasons_that_exist_and_has_a_source():
    names = set(RULES)
    for module in pkgutil.walk_packages(dupcrawl.tasks.__path__, "dupcrawl.tasks."):
        for value in vars(importlib.import_module(module.name)).values():
            values = value.values() if isinstance(value, dict) else [value]
            names |= {reason.name for reason in values if isinstance(reason, Reason)}
    for setting in (*SETTINGS, *REDIRECT_PLACES):
        assert set(setting.reasons) <= names, setting
        assert setting.source.startswith("https://")


@pytest.mark.parametrize(("head", "words"), [(YOAST, "In Yoast SEO, edit the copy"), (WORDPRESS, "an SEO plug-in")])
def test_a_plug_in_that_is_there_comes_before_the_advice_to_get_one(head, words):
    assert words in action(post("/tea/", head, "a") | post("/tea-copy/", head, "a"), "different_path")


def test_a_folder_on_another_platform_gets_only_its_own_settings():
    site = post("/", SHOPIFY) | post("/blog/tea", YOAST, "a") | post("/blog/tea-copy", YOAST, "a")
    assert "Yoast" in action(site, "different_path")
    site = post("/", YOAST) | post("/help/tea", "", "a") | post("/help/tea-copy", "", "a")
    assert "Yoast" not in action(site, "different_path")


@pytest.mark.parametrize(("archive", "is_named"), [("/tag/tea/", True), ("/2024/03/", False)])
def test_an_archive_is_hidden_on_its_own_screen_which_a_date_lacks(archive, is_named):
    lists = {path: listing(path, range(6), YOAST + canonical(path)) for path in ("/category/tea/", archive)}
    assert ("edit each tag" in action(blog(YOAST) | lists, "repeated_archive")) == is_named


@pytest.mark.parametrize("has_landing_page", [False, True])
def test_a_canonical_for_all_filters_is_not_named_where_one_of_them_stays(has_landing_page):
    site = blog(WORDPRESS) | {"/shop/": listing("Shop", range(12), WORDPRESS)}
    site |= {f"/shop/?filter_size={n}": listing("Shop", range(n, n + 6), WORDPRESS) for n in range(3)}
    sitemap = ["/shop/?filter_size=0"] if has_landing_page else []
    assert ("SEO plug-in" in action(site, "indexable_filter", sitemap=sitemap)) != has_landing_page


@pytest.mark.parametrize(("stray", "is_named"), [({}, True), (post("/legal", DOCUSAURUS), False)])
def test_a_switch_for_every_slash_is_not_named_where_a_page_stays_without(stray, is_named):
    site = {f"/p{n}/": page(article(n), DOCUSAURUS + canonical(f"/p{n}")) for n in range(3)}
    site |= {f"/p{n}": redirect(f"/p{n}/") for n in range(3)}
    assert ("trailingSlash: true" in action(site | stray, "trailing_slash")) == is_named


def test_hugo_names_itself_only_at_home_and_gets_the_pager_of_its_own_call():
    site = blog("") | post("/", "<meta name=generator content='Hugo 0.140'>")
    for n, path in enumerate(("/posts/", "/posts/page/2/", "/posts/page/3/")):
        site[path] = listing("Posts", range(4 * n, 4 * n + 4), canonical("/posts/"))
    words = action(site, "canonical_mismatch")
    assert "own .Paginate call" in words
    assert "absURL" in words


@pytest.mark.parametrize(
    ("head", "host", "files", "words"),
    [
        ("", None, [NGINX, APACHE], "For a server with"),
        ("", "nginx", [NGINX], "runs on nginx"),
        ("", "apache", [APACHE], "runs on Apache"),
        (SHOPIFY, None, [], "Shopify takes no rules"),
        ("", "github-pages", [], "GitHub Pages takes no rules"),
        ("", "netlify", [], "301!"),
        ("", "vercel", [], "vercel.json"),
        ("", "cloudflare-pages", [], "_redirects"),
    ],
)
def test_server_rules_are_offered_only_where_they_can_run(head, host, files, words):
    site = dict.fromkeys(["/tea/", "/tea/index.html"], page(article("tea"), head))
    told = action(site, "index_file", **({"host": host} if host else {}))
    assert [name for name in (NGINX, APACHE) if name in told] == files
    assert words in told
