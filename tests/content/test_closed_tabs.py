import pytest

from dupcrawl import extract_text
from tests.support.offline import judged
from tests.support.sites import page, prose

DELIVERY = f"<h2>Delivery</h2><p>{prose('delivery', 30)}</p>"
CLOSED = [
    "role=tabpanel hidden",
    'role=tabpanel style="display:none"',
    'class="tab-pane d-none"',
    "class=accordion__content hidden",
]


def product(name, *tabs, closed=CLOSED[0]):
    panels = "".join(f"<div {closed}>{tab}</div>" for tab in tabs)
    return page(f"<h1>{name}</h1><div><div role=tabpanel><p>{prose(name, 3)}</p></div>{panels}</div>")


def alike(site):
    result = judged(site)
    return [(cluster["kind"], sorted(cluster["urls"])) for cluster in result.clusters]


@pytest.mark.parametrize("closed", CLOSED)
def test_products_that_differ_only_in_a_closed_tab_are_no_exact_copies(closed):
    assert alike({f"/p{n}": product("Kettle", f"<p>{prose(n)}</p>", closed=closed) for n in range(4)}) == []


def test_hidden_text_that_no_click_shows_is_not_read():
    tab = "<p>Shown on a click.</p><p hidden>Sold out.</p>"
    text = extract_text(product("Kettle", tab).replace("</main>", "<div hidden>Added to the basket.</div></main>"))
    assert text.splitlines()[2:] == ["Shown on a click."]


@pytest.mark.parametrize("count", [3, 30])
@pytest.mark.parametrize("closed", [CLOSED[0], "role=tabpanel"])
def test_a_delivery_tab_that_all_products_share_makes_no_near_copies(count, closed):
    assert alike({f"/p{n}": product(f"Kettle {n}", DELIVERY, closed=closed) for n in range(count)}) == []


def test_nor_do_two_kinds_of_terms_or_terms_with_a_line_of_the_product():
    terms = [DELIVERY, f"<p>{prose('freight', 30)}</p>"]
    assert alike({f"/p{n}": product(f"Kettle {n}", f"{terms[n % 2]}<p>Box {n}</p>") for n in range(20)}) == []


def test_a_description_that_a_few_products_share_in_a_tab_is_found():
    site = {f"/p{n}": product(f"Kettle {n}", f"<p>{prose(max(n, 2), 60)}</p>", DELIVERY) for n in range(8)}
    assert alike(site) == [("near", ["/p0", "/p1", "/p2"])]


def test_values_in_a_tab_stay_although_many_products_have_them():
    def table(n):
        return f"<dl><dt>Metal<dd>{('Steel', 'Copper')[n % 2]}<dt>Litres<dd>{n // 2}</dl>"

    found = alike({f"/p{n}": product("Kettle", table(n), DELIVERY) for n in range(20)})
    assert [kind for kind, _ in found] == ["near"]
