import json
import pickle

import pytest

from dupcrawl.content.extraction import ExtractionHints, extract
from dupcrawl.content.learning.sampling import MOST_PAGES, Candidate, learn
from dupcrawl.content.parsing.html import parse
from tests.content.pages import ORIGIN, audit, document, link_list, prose, soup, story, story_text


def shop(count: int = 12) -> dict[str, str]:
    return {f"/{n}": soup(story(n, 4), n) for n in range(count)}


@pytest.mark.parametrize("count", [2, 3, 4, 40])
def test_a_heavy_template_is_subtracted(count: int) -> None:
    assert audit(shop(count)).texts == {f"/{n}": story_text(n, 4) for n in range(count)}


@pytest.mark.parametrize("declared", [True, False])
def test_a_translated_template_is_subtracted(declared: bool) -> None:
    site = {
        f"/{language}-{n}": soup(story((language, n), 4), n, language, language if declared else "")
        for language, count in (("en", 60), ("de", 8), ("fr", 5))
        for n in range(count)
    }
    texts = audit(site).texts
    assert [texts[f"/{language}-1"] for language in ("en", "de", "fr")] == [
        story_text((language, 1), 4) for language in ("en", "de", "fr")
    ]


@pytest.mark.parametrize("heading", ["", "<div class=name><h1>Example</h1><p>Good things for all</p></div>"])
def test_a_template_is_learned_without_a_main_heading(heading: str) -> None:
    site = {f"/{n}": soup(f"<p>{prose(n, 5)}</p>", n).replace("<body>", f"<body>{heading}") for n in range(8)}
    assert audit(site).texts["/3"] == prose(3, 5)


def test_two_layouts_give_one_text() -> None:
    texts = audit({**shop(), "/print": document(story(3, 4))}).texts
    assert texts["/print"] == texts["/3"]


def test_a_page_with_one_more_box_loses_the_template_too() -> None:
    odd = soup(story("odd", 4)).replace("<div class=a2>", "<div class=note>Sale</div><div class=a2>")
    assert audit({**shop(), "/odd": odd}).texts["/odd"] == "Sale\n" + story_text("odd", 4)


def test_own_text_in_a_template_position_stays() -> None:
    odd = soup(story("odd", 4)).replace(prose(("side", "en"), 20), prose("own"))
    assert audit({**shop(), "/odd": odd}).texts["/odd"] == f"{story_text('odd', 4)}\n{prose('own')}"


def test_a_price_in_a_template_region_stays() -> None:
    site = {f"/{n}": soup(story(n, 4), f"</p><p>Now £{n}.50") for n in range(8)}
    assert audit(site).texts["/3"] == story_text(3, 4) + "\nNow £3.50"


def test_details_that_differ_only_in_figures_stay() -> None:
    site = {f"/{n}": document(f"<div>{story(n, 4)}</div><div class=b>Weighs {n} kg</div>") for n in range(8)}
    assert audit(site).texts["/3"] == story_text(3, 4) + "\nWeighs 3 kg"


@pytest.mark.parametrize(
    "farm",
    [
        "<main><h1>Roofer in Town{n}</h1><div><p>{body}</p></div></main>",
        "<main><div><h1>Roofer in Town{n}</h1><p>{own}</p></div><div><p>{body}</p></div></main>",
        "<h1>Roofer in Town{n}</h1><div>{body}</div><div>{own}</div>",
        "<header><h1>Roofer in Town{n}</h1></header><div><p>{body}</p></div>",
        "<div class=a><h1>Roofer in Town{n}</h1><p>Quick help in Town{n}.</p></div><div class=b><p>{body}</p></div>",
        "<div class=a><h1>Roofer in Town{n}</h1><p>{own}</p></div><div class=b><p>{body} Ring Town{n} now.</p></div>",
        "<div class=a><h1>Roofer</h1><p>{body} Ring Town{n} now.</p></div><div class=b>Terms apply</div>",
    ],
)
def test_a_farms_repeated_body_stays(farm: str) -> None:
    site = {f"/{n}": document(farm.format(n=n, own=prose(n, 4), body=prose("body", 20))) for n in range(12)}
    assert all(prose("body", 20) in text for text in audit(site).texts.values())


def test_a_farm_keeps_its_body_and_loses_its_template() -> None:
    site = {f"/{n}": soup(f"<h1>Roofer in Town{n}</h1><p>{prose('body')}</p>", n) for n in range(12)}
    assert audit(site).texts["/3"] == f"Roofer in Town3\n{prose('body')}"


def test_many_urls_of_one_page_teach_nothing() -> None:
    body = f"<div class=a>{story('a', 4)}</div><div class=b><p>{prose('more')}</p></div><div class=c>Guest {{}}</div>"
    site = {f"/a?session={n}": document(body.format(n)) for n in range(30)}
    assert all(prose("more") in text for text in audit(site).texts.values())


def test_variants_keep_the_description_that_they_share() -> None:
    body = "<div class=a><h1>Shirt {n}</h1><p>{own}</p></div><div class=b><p>{shared}</p></div>"
    site = {f"/{n}": document(body.format(n=n, own=prose(n, 3), shared=prose(("kind", n // 3)))) for n in range(15)}
    assert all(prose(("kind", n // 3)) in text for n, text in enumerate(audit(site).texts.values()))


def test_varying_links_under_a_constant_title_go() -> None:
    def product(n: int, others: object) -> str:
        return document(f"<main>{story(n, 4)}<div class=b><h2>Goes well with</h2>{link_list(others, 4)}</div></main>")

    texts = audit({**{f"/{n}": product(n, n) for n in range(8)}, "/copy": product(3, "copy")}).texts
    assert texts["/3"] == texts["/copy"] == story_text(3, 4)


def test_the_pages_of_a_listing_stay_apart() -> None:
    site = {
        f"/{kind}/{n}": document(f"<main>{story(kind)}<div><h2>In stock</h2>{link_list(n)}</div></main>")
        for kind in range(4)
        for n in range(3)
    }
    assert len(set(audit(site).texts.values())) == len(site)


def post(seed: object, side: object, inside: str = "") -> str:
    return document(
        f"<div class=top><h1>About {seed}</h1></div>"
        f"<table><tr><td><p>{prose(('side', side), 30)}</p><td><p>{prose(seed)}</p>{inside}</table>"
    )


@pytest.mark.parametrize("ending", ["", " [...]", "… Continue reading About it"])
def test_feed_excerpts_locate_the_content_of_the_whole_layout(ending: str) -> None:
    site = {f"/{n}": post(n, n) for n in range(6)} | {"/again": post(5, "other", "<p class=byline>Ann</p>")}
    texts, learned, _ = audit(site, {f"/{n}": prose(n, 2) + ending for n in range(3)})
    assert texts["/5"] == texts["/again"] == story_text(5)
    [entry] = learned.describe()
    assert (entry["kind"], entry["source"], entry["pages"]) == ("content", "feed", 3)
    assert extract(parse(site["/4"]), ORIGIN, ExtractionHints(content=entry["selector"])).text == story_text(4)


@pytest.mark.parametrize("excerpts", [{f"/{n}": prose(("summary", n), 2) for n in range(4)}, {"/0": prose(0, 2)}])
def test_a_feed_without_several_excerpts_teaches_nothing(excerpts: dict[str, str]) -> None:
    texts, learned, _ = audit({f"/{n}": post(n, n) for n in range(4)}, excerpts)
    assert learned.describe() == []
    assert prose(1) in texts["/1"]


def test_a_lead_is_not_taken_for_the_article() -> None:
    body = "<div class=a><h1>About {}</h1><div class=lead>{}</div><div class=rest>{}</div></div>"
    site = {f"/{n}": document(body.format(n, prose(("queued", n), 2), prose(n))) for n in range(4)}
    assert prose(1) in audit(site, {f"/{n}": prose(("queued", n), 2) for n in range(4)}).texts["/1"]


def test_nothing_is_extracted_again_where_the_default_is_right() -> None:
    body = "<nav>Home</nav><main><div>{}</div></main><footer>Terms</footer>"
    site = {f"/{n}": document(body.format(story(n))) for n in range(8)}
    assert audit(site, {f"/{n}": prose(n, 2) for n in range(3)}).affected == set()


def test_the_content_selector_overrides_learning() -> None:
    texts, learned, affected = audit(shop(), hints=ExtractionHints(content=".a4"))
    assert set(texts.values()) == {prose(("side", "en"), 20)}
    assert (learned.describe(), affected) == ([], set())


def test_learned_selectors_can_be_pasted_back() -> None:
    site = shop()
    learned = audit(site).learned
    entries = json.loads(json.dumps(pickle.loads(pickle.dumps(learned)).describe()))
    assert [(entry["kind"], entry["selector"], entry["host"], entry["pages"]) for entry in entries] == [
        ("ignore", f"div.a{n}", "example.org", 12) for n in (1, 4, 5)
    ]
    hints = ExtractionHints(ignore=", ".join(entry["selector"] for entry in entries))
    assert extract(parse(site["/3"]), ORIGIN, hints).text == story_text(3, 4)


def test_the_order_of_the_pages_does_not_matter() -> None:
    site = shop(40)
    assert audit(site).learned == audit(dict(reversed(site.items()))).learned


def test_the_sample_is_bounded() -> None:
    loaded = []

    def load(url: str) -> bytes:
        loaded.append(url)
        return b"<p>Hello"

    pages = [Candidate(f"http://h{n % 2000}/{n}", f"h{n % 2000} en {n % 7000}", str(n)) for n in range(20_000)]
    assert learn(pages, {}, load, ExtractionHints()).describe() == []
    assert len(loaded) == MOST_PAGES


def test_teasers_beside_the_content_are_template_though_their_text_varies():
    def product(n, first_teaser):
        teasers = "".join(
            f"<div><a href=/{k}>Item {k}</a><p>{prose(k, 1)}</p></div>" for k in range(first_teaser, 30, 9)
        )
        return document(f"<div><div>{story(f'item {n}', 6)}</div><div><h3>From our range</h3>{teasers}</div></div>")

    texts = audit({**{f"/{n}": product(n, n) for n in range(8)}, "/copy": product(3, 8)}).texts
    assert texts["/3"] == texts["/copy"] == story_text("item 3", 6)


def test_a_side_column_that_other_pages_drop_goes_from_a_page_that_it_outweighs():
    names = ["tent", "stove", "rope", "map", "mug", "lamp", "mat", "pole", "flask", "tarp", "peg", "hat"]

    def with_column(content, featured):
        offers = "".join(f"<li><a href=/p/{name}>The {name} for long walks</a><p>£{len(name)}.00</p>" for name in names)
        column = f"<div id=sidebar><h3>Featured</h3><p><a href=/p/{featured}>{featured}</a></p><ul>{offers}</ul></div>"
        return document(f"<div class=row><div>{content}</div>{column}</div>")

    site = {f"/p/{name}": with_column(story(name, 8), name) for name in names}
    camping = {"/camping": with_column("<h1>Camping</h1><p>All for a night out.</p>", "igloo")}
    assert "long walks" in audit(camping).texts["/camping"]
    assert audit(site | camping).texts["/camping"] == "Camping\nAll for a night out."
