import pytest

from dupcrawl import limits
from dupcrawl.crawling.url_filter import refusal
from dupcrawl.model import QueuedUrl
from dupcrawl.options.table import Options

ACTIONS = [
    "/cart",
    "/cart/add?id=1",
    "/en/checkout/cart/",
    "/basket",
    "/wishlist/index/add/product/1",
    "/?add-to-cart=5",
    "/index.php?main_page=index&cPath=3&action=buy_now&products_id=7",
    "/index.php?main_page=shopping_cart",
    "/Account/LogOff",
    "/x/logout",
    "/wp-login.php?action=logout",
    "/index.php?route=checkout/cart",
    "/x/cart.php",
    "/w?title=Special:UserLogout",
]
PAGES = [
    "/wiki/Cart",
    "/wiki/Logout",
    "/index.php/Cart",
    "/index.php?title=Cart",
    "/doku.php?id=cart",
    "/golf-cart",
    "/cartoons",
    "/products/cart/wheels",
    "/tag/wishlist",
    "/blog/how-to-logout",
    "/gifts/basket",
    "/docs/cart/add-ons",
]


def reason(path, **how):
    return refusal(QueuedUrl(f"http://a.test{path}", depth=1, **how), Options())


@pytest.mark.parametrize("path", ACTIONS)
def test_an_action_is_not_followed_unless_a_sitemap_lists_it(path):
    assert "cart, wishlist or logout" in reason(path)
    assert reason(path, listed=True) is None


@pytest.mark.parametrize("path", PAGES)
def test_a_page_that_only_mentions_one_is_followed(path):
    assert reason(path) is None


def test_a_url_over_the_limit_is_refused():
    assert "characters long" in reason("/" + "a" * limits.URL_LENGTH)
