import calendar
import itertools
import random
import re
from collections import Counter
from datetime import date, timedelta
from urllib.parse import quote, urlencode

import pytest

from dupcrawl.crawling.traps.counter_keys import Balance, CounterKeys
from dupcrawl.crawling.traps.detector import Traps
from dupcrawl.crawling.traps.sessions import session_candidates
from dupcrawl.crawling.traps.url_pieces import UrlPieces
from dupcrawl.model import QueuedUrl
from tests.crawling.simulation import ORIGIN, simulate
from tests.support.sites import ADJECTIVES, NOUNS, prose
from tests.support.trap_sites import STOCK, number, query

FACETS = {name: ADJECTIVES[5 * at : 5 * at + 5] for at, name in enumerate(NOUNS[:6])}


def home(*hrefs, rest):
    return lambda path: (prose("home"), hrefs) if path == "/" else rest(path)


def facets(path):
    chosen = query(path)
    hrefs = [f"?{urlencode(sorted((chosen | {name: value}).items()))}" for name in FACETS for value in FACETS[name]]
    return "\n".join([" ".join(chosen.values()) + " goods", *random.Random(path).sample(STOCK, 6)]), hrefs


def diary(spell):
    """Months, and days that link to their neighbours, with names that make the first few look new."""

    def site(path):
        year, month, day = [*map(int, re.findall(r"\d+", path)), 0][:3]
        at = date(year, month, day or 15)
        months = [spell(near.year, near.month) for near in (at - timedelta(30), at + timedelta(30))]
        if day:
            days = [spell(near.year, near.month, near.day) for near in (at - timedelta(1), at + timedelta(1))]
            return f"{at:%A %d %B %Y}\nNo events.", days + months
        days = [spell(year, month, day) for day in range(1, 29)]
        return calendar.month(year, month), days + months + [spell(year + 1, month), spell(year - 1, month)]

    return home(spell(2026, 5), rest=site)


@pytest.mark.parametrize(
    "echo", [lambda _: "", lambda path: f"You are at {path}", lambda path: path.replace("/", " > ")]
)
@pytest.mark.parametrize(("width", "within"), [(1, 15), (2, 400), (8, 2_500)])
def test_relative_links_that_grow_a_path(width, within, echo):
    crawled = simulate(lambda path: (f"{prose('a')}\n{echo(path)}", [f"{noun}/" for noun in NOUNS[:width]]), within)
    assert crawled.kinds == {"growing_path"}


def test_a_growing_path_whose_text_is_always_new_ends_in_doubt():
    assert simulate(lambda path: (prose(path), ["more/"]), 11, in_doubt=True).kinds == {"growing_path"}


@pytest.mark.parametrize("spelling", ["?PHPSESSID={:032x}", ";jsessionid={:032X}", "?visit={:032x}", "?a=1&t={}"])
@pytest.mark.parametrize(("size", "within"), [(1, 10), (60, 700)])
def test_a_new_session_on_every_link(spelling, size, within):
    tokens = random.Random(1)

    def site(path):
        name = re.split("[?;]", path)[0]
        hrefs = [f"/p{n % size}" for n in (0, 1, 2, *random.Random(name).sample(range(60), 3), number(f"0{name}") + 1)]
        return prose(name), [href + spelling.format(tokens.getrandbits(128)) for href in hrefs]

    crawled = simulate(site, within * 2)
    assert crawled.kinds == {"session_parameter"}
    assert len({re.split("[?;]", path)[0] for path in crawled.fetched}) == size + 1


@pytest.mark.parametrize(("name", "kind"), [("sid", "session_parameter"), ("v", "endless_chain")])
def test_a_counter_on_one_link(name, kind):
    counter = itertools.count()
    assert simulate(lambda _: (prose("a"), [f"/a?{name}={next(counter)}"]), 60).kinds == {kind}


@pytest.mark.parametrize(
    "spell",
    [
        lambda *parts: "/events/" + "/".join(map(str, parts)),
        lambda *parts: "/events/" + "-".join(map(str, parts)),
        lambda *parts: "/index.php?date=" + "-".join(map(str, parts)),
        lambda *parts: "/index.php?" + urlencode(dict(zip("ymd", parts, strict=False))),
    ],
)
def test_an_endless_calendar(spell):
    assert simulate(diary(spell), 3_200).traps


@pytest.mark.parametrize("spelling", ["/list?page={}", "/list/page/{}/", "/list?id=7&start={}"])
def test_pagination_that_goes_on_past_the_last_item(spelling):
    def site(path):
        n = number(path)
        return prose(n) if n <= 60 else f"Page {n}. Nothing found.", [spelling.format(n + 1)]

    crawled = simulate(home(spelling.format(1), rest=site), 110)
    assert crawled.kinds == {"endless_chain"}
    assert spelling.format(60) in crawled.fetched


@pytest.mark.parametrize(("categories", "within"), [(1, 1_500), (8, 4_200)])
def test_facets(categories, within):
    crawled = simulate(home(*(f"/{noun}" for noun in NOUNS[:categories]), rest=facets), within)
    assert crawled.kinds == {"parameter_combinations"}


@pytest.mark.parametrize("spelling", ["/a?colour={}", "/a?sid={}", "/a?ref=f{:031x}", "/a?x={0}&y={0}", "/a/{}"])
def test_hundreds_of_variants_that_one_page_lists_are_no_trap(spelling):
    variants = [spelling.format(n) for n in range(600)]
    crawled = simulate(lambda path: ("" if path == "/" else prose("a"), variants[: 600 if path == "/" else 5]), 601)
    assert (len(crawled.fetched), crawled.kinds) == (601, set())


@pytest.mark.parametrize(
    "text", [lambda n: prose(n, 2), lambda n: f"Town{n}\n{STOCK[0]}", lambda n: f"Item {n}\n{STOCK[0]}"]
)
@pytest.mark.parametrize("way", ["one list", "a chain of lists", "many lists", "the one before"])
def test_a_catalogue_is_no_trap(way, text):
    item = "/shop?id={}"
    size, each = 2_400, 2_400 if way == "one list" else 2

    def site(path):
        if path == "/":
            lists = range(size // each if way == "many lists" else 1)
            return "", [item.format(0)] if way == "the one before" else [f"/shop?page={n}" for n in lists]
        n = number(path)
        if "page" not in path:
            return text(n), [item.format(min(n + 1, size - 1))] * (way == "the one before")
        onward = [f"/shop?page={n + 1}"] * ((n + 1) * each < size)
        return "", [*map(item.format, range(n * each, (n + 1) * each)), *onward]

    crawled = simulate(site, 2 * size)
    assert (crawled.count("id="), crawled.kinds) == (size, set())


@pytest.mark.parametrize("item", ["/item/{}", "/show?key=f{:031d}", "/show?cat=1&product_id={}"])
def test_a_chain_of_bare_lists_behind_cursors_is_no_trap(item):
    def site(path):
        n = number(path)
        if "after" not in path:
            return f"Item {n}\n{STOCK[0]}" if "key" not in path else prose(n, 1), []
        return "", [item.format(n), *[f"/list?after=c{n + 1:020}"] * (n < 1_500)]

    assert not simulate(home("/list?after=1", rest=site), 3_001).traps


def test_a_grid_of_pages_that_differ_slightly_is_no_trap():
    grid = [f"/find?trade={trade}&town={town}" for trade in NOUNS for town in ADJECTIVES]
    crawled = simulate(lambda path: ("", grid) if path == "/" else (f"{query(path)}\n{STOCK[0]}", []), 2_000)
    assert not crawled.traps


def test_a_mirror_of_a_whole_site_is_no_trap():
    def site(path):
        n = number(path)
        return prose(n, 2), [f"{child}" for child in (2 * n, 2 * n + 1) if child < 2_000]

    assert not simulate(home("/en/1", "/gb/1", "/us/1", rest=site), 6_000).traps


@pytest.mark.parametrize("trap", ["/index.php?p=goods", "/index.php?p=2026-5"])
def test_articles_beside_a_trap_on_the_same_script_are_all_reached(trap):
    calendar_site = diary(lambda *parts: "/index.php?p=" + "-".join(map(str, parts)))

    def site(path):
        name = query(path)["p"]
        if name.startswith("list"):
            n = abs(number(name))
            return "", [f"?p=story{n}&lang=en", *[f"?p=list{n + 1}"] * (n < 200)]
        return (
            (prose(name), []) if name.startswith("story") else facets(path) if name == "goods" else calendar_site(path)
        )

    crawled = simulate(home(trap, "/index.php?p=list1", rest=site), 3_000)
    assert crawled.traps
    assert crawled.count("story") == 200


def test_what_a_sitemap_lists_is_never_cut():
    queued = QueuedUrl(ORIGIN + "/a" * 12, depth=1, stale=99)
    assert Traps().verdict(queued, Counter())
    assert Traps().verdict(queued._replace(listed=True), Counter()) is None


def test_noindex_tools_end_while_a_noindex_list_is_followed_to_its_articles():
    def site(path):
        if "story" in path:
            return prose(path, 2), []
        if "list" in path:
            n = number(path)
            return "", [f"/story?id={n}", *[f"/w?list=all&from={n + 1}"] * (n < 300)], True
        return (
            prose(path, 2),
            [f"/w?{urlencode(query(path) | {name: random.Random(path).random()})}" for name in NOUNS[:6]],
            True,
        )

    crawled = simulate(home("/w?do=edit", "/w?list=all&from=1", rest=site), 2_000)
    assert crawled.kinds == {"parameter_combinations"}
    assert crawled.count("story") == 300


def test_articles_that_share_a_parameter_with_noindex_tools_are_all_reached():
    def site(path):
        n = int(query(path)["id"])
        if "do=" in path:
            return "Log in first.", [f"/w?id={n + 1}"] * (n < 40), True
        return prose(n, 2), [f"/w?id={n}&do={noun}" for noun in NOUNS[:40]]

    assert simulate(home("/w?id=1", rest=site), 2_000).fetched >= {f"/w?id={n}" for n in range(1, 41)}


def wiki(path):
    """25 articles, each with noindex views: its history, the diffs between its revisions, and a media manager."""
    asked = query(path)
    name, view = asked.get("id", "page0"), asked.get("do")

    def link(**more):
        return f"/doku.php?{urlencode({'id': name} | more)}"

    tools = [link(), *(link(do=do) for do in ("edit", "revisions", "backlink", "media"))]
    if not view:
        n = number(name)
        return prose(name), [*tools, *(f"/doku.php?id=page{child}" for child in (2 * n + 1, 2 * n + 2) if child < 25)]
    if view in ("revisions", "diff"):
        tools += [link(do="diff", rev=rev, difftype=kind) for rev in range(6) for kind in ("inline", "sidebyside")]
    if view == "media":
        tools += [
            link(do="media", image=f"{noun}.png", tab=tab) for noun in NOUNS[:10] for tab in ("view", "log", "use")
        ]
    return f"{view} of {name}. {STOCK[0]}", tools, True


def test_a_wikis_noindex_views_do_not_cost_many_times_the_wiki():
    crawled = simulate(wiki, 100)
    assert crawled.fetched >= {f"/doku.php?id=page{n}" for n in range(25)}
    assert crawled.kinds == {"parameter_combinations"}


def large_wiki(view_of):
    """200 articles that lead to each other. `view_of(n, do)` gives what one of an article's four views holds."""

    def site(path):
        asked = query(path)
        n = int(asked.get("id", 0))
        if "do" in asked:
            return view_of(n, asked["do"])
        if "id" not in asked and path != "/":
            return prose(path), []
        views = [f"/w?id={n}&do={do}" for do in ("edit", "history", "links", "talk")]
        return prose(n), [*views, *(f"/w?id={child}" for child in (2 * n + 1, 2 * n + 2) if child < 200)]

    return site


def test_a_large_wiki_costs_about_one_view_an_article_and_keeps_what_all_views_link_to():
    crawled = simulate(large_wiki(lambda n, do: ("Log in.", [], True)), 460)
    assert crawled.fetched >= {f"/w?id={n}" for n in range(1, 200)}

    crawled = simulate(large_wiki(lambda n, do: ("Log in.", [f"/print/{n}"], True)), 1_200)
    assert crawled.count("/print/") == 200


def test_a_view_that_is_indexable_or_leads_to_articles_is_never_cut():
    def view_of(n, do):
        if do == "talk":
            return prose(f"talk {n}"), []
        return "Log in.", [f"/orphan/{n}"] * (do == "links"), True

    crawled = simulate(large_wiki(view_of), 1_000)
    assert (crawled.count("do=talk"), crawled.count("/orphan/")) == (200, 200)
    assert crawled.count("do=edit") < 100


@pytest.mark.parametrize("parameter", ["tab=reviews", "lang=de", "action=list&page=2"])
def test_pages_that_are_noindex_only_while_empty_are_all_fetched(parameter):
    def site(path):
        n = int(query(path).get("id", 0))
        if parameter in path:
            return (prose(path), []) if n == 99 else ("None yet.", [], True)
        if "do=" in path:
            return "Log in.", [], True
        return prose(n), [f"/p?id={n}&do=edit", f"/p?id={n}&{parameter}", f"/p?id={min(n + 1, 99)}"]

    assert simulate(site, 400).count(parameter) == 100


def test_items_that_only_an_action_shows_are_all_fetched():
    def site(path):
        return (prose(path), []) if query(path)["id"] == "99" else ("Sold out.", [], True)

    hrefs = [f"/p?action={action}&id={n}" for n in range(100) for action in ("show", "print")]
    assert simulate(home(*hrefs, rest=site), 201).count("action=show") == 100


def test_a_value_that_noindex_filters_share_with_products_cuts_no_product():
    def site(path):
        asked = query(path)
        if "id" in asked:
            return prose(path, 2), []
        if "page" not in asked:
            return "", [f"/s?lang=en&page={asked['filter']}&of=all"] * (int(asked["filter"]) < 30), True
        return "", [f"/s?lang=en&id={asked['page']}"], True

    crawled = simulate(home(*(f"/s?lang=en&filter={n}" for n in range(200)), rest=site), 300)
    assert crawled.count("&id=") == 30


@pytest.mark.parametrize("escape", [lambda path: quote(path, safe=""), quote, str])
@pytest.mark.parametrize("forms", [["signin"], ["signin", "register"]])
def test_a_sign_in_link_that_nests_its_own_address(forms, escape):
    def site(path):
        text = "Sign in" if "next" in path else prose(path)
        return text, [*(f"/{form}?next={escape(path)}" for form in forms), *(f"/t{n}" for n in range(10))]

    crawled = simulate(site, 60)
    assert crawled.fetched >= {f"/t{n}" for n in range(10)}
    assert crawled.kinds == {"endless_chain"}


@pytest.mark.parametrize(
    ("respell", "within"),
    [
        (lambda old: quote(old.replace("p=", "q="), safe="=&") + "&amp;p", 40),
        (lambda old: old.replace("&", "&amp;") + "&p", 40),
        (lambda old: re.sub(r"(\w+)=", r"old_\1=", old) + "&p", 2_500),
        (lambda old: "p" + "".join(random.Random(old).choices("abcdefgh", k=12)), 1_500),
    ],
    ids=["for a URL", "for HTML", "with a prefix", "with any name"],
)
def test_a_pager_that_respells_its_query_at_every_step(respell, within):
    def site(path):
        return STOCK[0], [f"/list?{respell(path.partition('?')[2])}={n}" for n in (2, 3)]

    assert simulate(home("/list", rest=site), within).traps


def heats(rows, cell, spelling="/heat/{}"):
    """Eighty pages that differ only in their figures, each linked from the one before. Each cell is a line."""

    def site(path):
        n, chance = number(path), random.Random(path)
        lines = [f"Results of heat {n}", *(f"Lane {lane}\n{cell(chance)}" for lane in range(rows))]
        return "\n".join(lines), [spelling.format(n + 1)] * (n < 80)

    return home(spelling.format(1), rest=site)


@pytest.mark.parametrize("spelling", ["/heat/{}", "/results?season=3&heat={}"])
@pytest.mark.parametrize(
    "cell",
    [
        lambda chance: chance.randrange(1_000, 10_000),
        lambda chance: f"1:{chance.uniform(10, 60):.2f}",
        lambda chance: f"{chance.randrange(50_000)} points",
        lambda chance: "\n".join(str(chance.randrange(10)) for _ in range(5)),
    ],
    ids=["amounts", "times", "with a unit", "small scores"],
)
def test_a_chain_of_honest_tables_is_read_to_its_end(cell, spelling):
    assert not simulate(heats(30, cell, spelling), 81).traps


@pytest.mark.parametrize(("rows", "values"), [(5, 10_000), (30, 3)])
def test_tables_that_cannot_be_told_from_a_trap_are_cut_in_doubt(rows, values):
    assert simulate(heats(rows, lambda chance: 50 + chance.randrange(values)), 60, in_doubt=True).traps


@pytest.mark.parametrize(
    "numbers",
    [
        lambda n: f"Page {n}\nShowing {10 * n + 1} to {10 * n + 10} of 20",
        lambda n: "\n".join(map(str, range(n, n + 15))),
        lambda n: "\n".join(f"{date(2026, 1, 1) + timedelta(7 * n + day)}\nNo events" for day in range(7)),
        lambda n: f"{date(2026, 1, 1) + timedelta(n):%A %d %B %Y}\n" + "\n".join(f"{hour}:00" for hour in range(24)),
        lambda n: f"Visitor {7919 * n}\n" + "\n".join(f"{noun}\n{37 * at}" for at, noun in enumerate(NOUNS)),
    ],
    ids=["a range", "a pager", "dates", "hours", "a counter above a table"],
)
def test_numbers_that_are_no_content_keep_no_chain_going(numbers):
    def site(path):
        return f"Nothing was found\n{numbers(number(path))}", [f"/list/{number(path) + 1}"]

    assert simulate(home("/list/1", rest=site), 450).kinds == {"endless_chain"}


@pytest.mark.parametrize("card", ["{name}\n{price}", "{price}\n{name}", "{name} for {price}"])
def test_facets_over_goods_with_prices(card):
    cards = [card.format(name=name, price=f"{17 * at + 3}.95") for at, name in enumerate(NOUNS[:40])]

    def site(path):
        return "\n".join(random.Random(path).sample(cards, 12)), facets(path)[1]

    assert simulate(home("/goods", rest=site), 1_500).kinds == {"parameter_combinations"}


@pytest.mark.parametrize("heading", ["", "Filter p{n}", "You chose {query}"])
@pytest.mark.parametrize(
    ("onward", "within"),
    [
        (lambda path, n: [f"/list?p{n + 1}=1"], 60),
        (lambda path, n: [f"{path}&p{n + 1}=1"], 60),
        (lambda path, n: [f"/list?p{10 * n + branch}=a" for branch in range(10)], 1_300),
        (lambda path, n: [f"{path}&p{n + 1}={value}" for value in (1, 2)], 1_300),
    ],
    ids=["a chain", "a growing chain", "a tree", "a growing tree"],
)
def test_parameter_names_that_count_up(onward, within, heading):
    def site(path):
        n = number(list(query(path))[-1])
        return f"{heading.format(n=n, query=path.partition('?')[2])}\n{prose('a')}", onward(path, n)

    traps = simulate(home("/list?p1=1", rest=site), within).traps
    assert {trap.pattern.removeprefix(ORIGIN) for trap in traps} in ({"/list?p*=*"}, {"/list?*"})


def test_articles_under_parameter_names_that_count_up_are_all_reached():
    def site(path):
        n = number(path.partition("=")[0])
        return prose(n), [f"/read?p{n + 1}=1"] * (n < 100)

    assert not simulate(home("/read?p1=1", rest=site), 101).traps


def test_counters_have_the_keys_that_the_first_release_stored():
    queued = QueuedUrl(f"{ORIGIN}/shoes/42?sid=abc", stale=2, root=1000)
    released = {
        "furthest_fresh": 1001,
        "wasted_on_path": -2805160840041934611,
        "recombined_on_site": 4425063470286054864,
        "wasted_on_site": 4425063470286054867,
        "parameter_set": Balance(wasted=-4548015503411527371, useful=-4548015503411527370),
        "url_pattern": Balance(wasted=-2687503508305704525, useful=-2687503508305704528),
        "noindex_on_site": -4003777612713161998,
        "noindex_parameter_set": Balance(wasted=-326136467873309327, useful=-326136467873309326),
        "noindex_by_parameter": [Balance(wasted=-8370226866732664983, useful=-8370226866732664982)],
    }
    keys = CounterKeys(queued, UrlPieces(queued.url))
    assert {name: getattr(keys, name) for name in released} == released
    (session,) = session_candidates(queued.url)
    assert (session.repeats, session.changes) == (-3304099433320119262, -3304099433320119263)
