import pytest

from dupcrawl.analysis.platforms import BY_HOST_OPTION, Platform, recognise
from dupcrawl.content.parsing.html import parse
from dupcrawl.options.static_hosts import HOSTS
from tests.support.sites import document


def names(body="", **headers):
    kept = {name.replace("_", "-"): [value] for name, value in headers.items()}
    return {platform.value for platform in recognise(parse(document(body).encode()), kept)}


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<meta name="Generator" content="Drupal 10 (https://www.drupal.org)">', {"Drupal"}),
        ("<link rel=stylesheet href=/wp-content/themes/a/style.css>", {"WordPress"}),
        ("<script type=application/ld+json class=yoast-schema-graph></script>", {"WordPress", "Yoast SEO"}),
        ("<script type=application/ld+json class=rank-math-schema></script>", {"WordPress", "Rank Math"}),
        ("<script src=/app/plugins/woocommerce/cart.js></script>", {"WordPress", "WooCommerce"}),
        ("<meta name=shopify-digital-wallet content=/1>", {"Shopify"}),
        ("<script type=text/x-magento-init>{}</script>", {"Magento"}),
        ("<link rel=stylesheet href=/modules/ps_searchbar/a.css>", {"PrestaShop"}),
        ("<script src=/_next/static/chunks/main.js></script>", {"Next.js"}),
        ("<script src=https://static.parastorage.com/a.js></script>", {"Wix"}),
        ("<script src=../_static/documentation_options.js?v=1></script>", {"Sphinx"}),
        ("<footer>Built with <a href=https://www.mkdocs.org/>MkDocs</a></footer>", {"MkDocs"}),
        ("<div id=__docusaurus></div>", {"Docusaurus"}),
        ("<img src=https://blog.test/wp-content/uploads/a.png><a href=/wp-content/a.pdf>WordPress</a>", set()),
        ("<script src=https://cdn.shopify.com/buy-button.js></script>", set()),
        ("<meta name=generator content=Ghostscript>", set()),
    ],
)
def test_markup_shows_the_platform(markup, expected):
    assert names(markup) == expected


def test_so_do_headers():
    assert names(Link='</wp-json/>; rel="https://api.w.org/"', Server="nginx/1.24") == {"WordPress", "nginx"}
    assert names(X_Powered_By="Next.js", Server="Vercel") == {"Next.js", "Vercel"}
    assert names(Server="cloudflare") == set()


def test_every_value_of_host_is_a_platform():
    assert BY_HOST_OPTION.keys() == HOSTS.keys()
    assert BY_HOST_OPTION["netlify"] == Platform.NETLIFY
