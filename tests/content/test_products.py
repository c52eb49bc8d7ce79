import pytest

from tests.content.pages import audit, document, prose

INVITATION = "Sold out for now. Leave your address, and we will write to you on the day that it is back."
PROMISE = "Your address is used for this one message and for nothing else."
FORM = "<form><input type=email name=address><button>Send</button></form>"
ALERTS = [
    f"<div><h3>Missed it?</h3><p>{INVITATION}</p>{FORM}<p>{PROMISE}</p></div>",
    f"<div><p>{INVITATION}</p><input name=address></div>",
    f"<h3>Missed it?</h3><p>{INVITATION}</p>{FORM}<p>{PROMISE}</p>",
]


def shop(rest, count=8):
    return {f"/{n}": document(f"<main><h1>Kettle {n}</h1><p>£{n}.50</p>{rest(n)}</main>") for n in range(count)}


@pytest.mark.parametrize("alert", ALERTS)
def test_the_wording_around_a_stock_alert_is_no_part_of_a_product(alert):
    texts = audit(shop(lambda n: (f"<p>{prose(n, 2)}</p>" if n else "") + alert)).texts
    assert (texts["/0"], texts["/3"]) == ("Kettle 0\n£0.50", f"Kettle 3\n£3.50\n{prose(3, 2)}")


def test_a_value_next_to_a_form_stays():
    texts = audit(shop(lambda n: f"<p>{prose(n, 2)}</p><table><tr><th>Litres<td>{n % 2}</table>{FORM}")).texts
    assert texts["/3"].endswith("Litres\n1")


def test_the_one_description_of_all_products_stays_beside_a_form():
    assert audit(shop(lambda n: f"<p>{prose('all', 3)}</p>{FORM}")).texts["/3"].endswith(prose("all", 3))


def test_a_description_that_some_products_share_stays_beside_a_form():
    texts = audit(shop(lambda n: f"<p>{prose(n, 2)}</p><p>{prose(('range', n // 4), 3)}</p>{FORM}")).texts
    assert texts["/3"].endswith(prose(("range", 0), 3))


@pytest.mark.parametrize(
    "description",
    [lambda n: prose(n), lambda n: prose("all"), lambda n: prose(n) if n == 3 else ""],
    ids=["each its own", "one for all", "only one has any"],
)
def test_a_feeds_blurb_does_not_hide_the_description(description):
    body = "<main><div class=a><h1>Kettle {}</h1><p>£9.50</p><div>{}</div></div><div class=b><p>{}</p></div></main>"
    site = {f"/{n}": document(body.format(n, prose(("blurb", n), 3), description(n))) for n in range(6)}
    texts = audit(site, {f"/{n}": prose(("blurb", n), 3) for n in range(6)}).texts
    assert texts["/3"] == f"Kettle 3\n£9.50\n{prose(('blurb', 3), 3)}\n{description(3)}"


def test_a_feed_of_whole_texts_still_locates_them():
    body = "<div class=a><h1>About {}</h1></div><div class=b><p>{}</p></div><div class=c><p>{}</p></div>"
    site = {f"/{n}": document(body.format(n, prose(n), prose(("aside", n), 1))) for n in range(6)}
    assert audit(site, {f"/{n}": prose(n) for n in range(6)}).texts["/3"] == f"About 3\n{prose(3)}"
